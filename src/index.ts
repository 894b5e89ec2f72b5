// The library: `import { load, check, run } from 'windlass'`. The `lint` and `run` commands are made of these three.
export { check, type CheckOptions } from './library/check.ts';
export { Finding, InvalidInput } from './library/findings.ts';
export { load, type Input, type Project } from './library/load.ts';
export { run, type LogLine, type RunOptions, type RunResult } from './library/run.ts';
export type { LoadOptions } from './engine/options.ts';

// The library: `import { load, check, run } from 'windlass'`. The `lint` and `run` commands are made of these three.
export type { CheckOptions } from './library/check.ts';
export { check, load, run } from './library/entry.ts';
export { Finding, InvalidInput } from './library/findings.ts';
export type { Input, Project } from './library/load.ts';
export type { LogLine, RunOptions, RunResult } from './library/run.ts';
export type { LoadOptions } from './engine/options.ts';

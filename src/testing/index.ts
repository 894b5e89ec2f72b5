// Unit tests of pipelines: finding and reading test files, running them on a virtual clock, and judging what happened.
export { Coverage } from './coverage.ts';
export { findTestFiles } from './discover.ts';
export { junitReport, type BrokenFile } from './junit.ts';
export { podsOf } from './pods.ts';
export { idleInAll, runTest, type TestResult } from './run-test.ts';
export type { Failure } from './schema.ts';
export { loadSuite, type TestOptions } from './suite.ts';

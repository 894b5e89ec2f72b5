import type { History } from '../kernel/index.ts';
import type { Coverage } from './coverage.ts';
import { judge } from './expectations.ts';
import type { Failure } from './schema.ts';
import { simulate } from './simulate.ts';
import type { Test, TestOptions } from './suite.ts';

export interface TestResult {
  readonly file: string;
  readonly name: string;
  /** None, if it passed. */
  readonly failures: readonly Failure[];
  /** Real time. */
  readonly elapsedMs: number;
  /** Kept only for a test that failed. */
  readonly run?: { readonly history: History; readonly logs: string };
}

/** Only one test may run at a time in a process, since expressions read its clock. */
export async function runTest(test: Test, options: TestOptions, coverage: Coverage): Promise<TestResult> {
  const began = performance.now();
  const { name, spec, directory, run: prepared, startsAt } = test;
  const { span } = spec.name;
  const { trace, mocks, endless } = await simulate(
    {
      run: prepared,
      blueprint: directory.blueprint,
      mocks: [...test.mocks.own, ...test.mocks.shared],
      startsAt,
      stopAfterMs: spec.stopAfter,
      suffix: 'test',
    },
    options,
  );
  const failures = endless
    ? [{ span, ...endless }]
    : [...mocks.idleAmong(test.mocks.own), ...judge(spec.expect, span, trace, directory)];
  coverage.add(trace);
  const run = failures.length > 0 ? { history: trace.history, logs: trace.run?.logs() ?? '' } : undefined;
  return { file: span.source.name, name, failures, elapsedMs: performance.now() - began, run };
}

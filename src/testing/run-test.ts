import { maskerOf } from '../engine/masking.ts';
import type { History } from '../kernel/index.ts';
import { Report } from '../manifests/index.ts';
import { hasRealAnswer, MockUse } from '../mocks/index.ts';
import type { Coverage } from './coverage.ts';
import { judge } from './expectations.ts';
import { judgeOrder } from './order.ts';
import type { Failure } from './schema.ts';
import { simulate, type Scene } from './simulate.ts';
import type { Test, TestOptions } from './suite.ts';

/** Secrets are masked in all of it. */
export interface TestResult {
  readonly file: string;
  readonly name: string;
  /** None, if it passed. */
  readonly failures: readonly Failure[];
  readonly mockUse: MockUse;
  /** Real time. */
  readonly elapsedMs: number;
  /** Kept only for a test that failed. */
  readonly run?: { readonly history: History; readonly logs: string };
}

/** Only one test may run at a time in a process, since expressions read its clock. */
export async function runTest(test: Test, options: TestOptions, coverage: Coverage): Promise<TestResult> {
  const began = performance.now();
  const { name, spec, directory, run, startsAt } = test;
  const { span } = spec.name;
  const masker = maskerOf(run.project.library);
  const mask = (text: string) => masker.maskText(text);
  const scene: Scene = {
    run,
    blueprint: directory.blueprint,
    mocks: [...test.mocks.own, ...test.mocks.shared],
    startsAt,
    stopAfterMs: spec.stopAfter,
    suffix: 'test',
    mask,
  };
  const { transcript, mocks, endless } = await simulate(scene, options);
  coverage.add(transcript);

  const found: Failure[] = endless
    ? [{ span, ...endless }]
    : [...mocks.use.idleAmong(test.mocks.own), ...judge(spec.expect, span, transcript, directory)];
  const replay = scene.mocks.some(hasRealAnswer)
    ? undefined
    : async (slowKeys: ReadonlySet<string>) => (await simulate({ ...scene, slowKeys }, options)).transcript;
  for (const chain of (!endless && spec.expect?.order) || [])
    found.push(...(await judgeOrder(chain, { transcript, directory, replay })));

  // Only now, so that a test can assert that a log lacks a Secret.
  const failures = found.map((failure) => ({ ...failure, actual: failure.actual && mask(failure.actual) }));
  const kept =
    failures.length > 0 ? { history: transcript.history, logs: mask(transcript.run?.logs() ?? '') } : undefined;
  return {
    file: span.source.name,
    name,
    failures,
    mockUse: mocks.use,
    elapsedMs: performance.now() - began,
    run: kept,
  };
}

/** A file's own answer may be idle in some tests, but not in all. A test that failed may have ended too soon to tell. */
export function idleInAll(tests: readonly Test[], results: readonly TestResult[]): Report {
  const [use, report] = [new MockUse(), new Report()];
  if (results.some(({ failures }) => failures.length > 0)) return report;
  for (const { mockUse } of results) use.add(mockUse);
  for (const idle of use.idleAmong(tests.flatMap(({ mocks }) => mocks.shared))) report.add(idle);
  return report;
}

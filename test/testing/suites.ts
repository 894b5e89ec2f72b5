// Runs a test file in this process, and gives what it would have said.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Report } from '../../src/manifests/index.ts';
import { Coverage, loadSuite, runTest, type TestResult } from '../../src/testing/index.ts';
import { scratchFolder } from '../support/windlass.ts';

const textOf = (content) => (typeof content === 'string' ? content : JSON.stringify(content, null, 1));
const said = ({ message, hint }: { message: string; hint?: string }) => (hint ? `${message}; ${hint}` : message);

export async function runSuite(pipeline, suite) {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'p.yaml'), textOf(pipeline));
  writeFileSync(join(folder, 'p.test.yaml'), textOf(suite));
  const [report, coverage, options] = [new Report(), new Coverage(), { offline: true, warn: () => undefined }];
  const tests = await loadSuite(join(folder, 'p.test.yaml'), options, report);
  const results: TestResult[] = [];
  for (const each of tests) results.push(await runTest(each, options, coverage));
  const failures = results.flatMap((result) => result.failures.map(said));
  const errors = report.diagnostics.filter(({ severity }) => severity === 'error').map(said);
  const gaps = coverage.goals.filter(({ isMet }) => !isMet).map(({ lack }) => lack);
  return { errors, failures, gaps, results, ran: tests.length };
}

/** All that is wrong with one test. */
export async function complaintsOf(pipeline, test = {}) {
  const { errors, failures, ran } = await runSuite(pipeline, { tests: [{ name: 't', ...test }] });
  return ran === 1 || errors.length > 0 ? [...errors, ...failures] : ['the test never ran'];
}

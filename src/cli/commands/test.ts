import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { UsageError } from '../../engine/errors.ts';
import { didYouMean, formatDiagnostic, Report } from '../../manifests/index.ts';
import { errorMessage } from '../../system/index.ts';
import {
  Coverage,
  findTestFiles,
  idleInAll,
  junitReport,
  loadSuite,
  runTest,
  type BrokenFile,
  type TestOptions,
  type TestResult,
} from '../../testing/index.ts';
import { counted, matchesWildcard, printable } from '../../text/index.ts';
import { EXIT } from '../exit-status.ts';
import { whileFetching } from '../fetching.ts';
import { printDiagnostics } from '../terminal/diagnostics.ts';
import { formatElapsed } from '../terminal/elapsed.ts';
import { painterFor } from '../terminal/paint.ts';
import { describeCoverage, describeFailure, describeResult } from '../terminal/test-report.ts';
import { tell } from '../terminal/write.ts';

interface Options extends Omit<TestOptions, 'warn'> {
  readonly filter?: string;
  readonly junit?: string;
  readonly requireCoverage?: boolean;
}

export async function test(paths: string[], options: Options): Promise<number> {
  const began = performance.now();
  const { stdout, stderr } = process;
  const paint = painterFor(stdout);
  const { filter } = options;
  const [results, broken, passedOver]: [TestResult[], BrokenFile[], string[]] = [[], [], []];
  const tellOf = (file: string, { diagnostics }: Report): void => {
    const errors = diagnostics.filter(({ severity }) => severity === 'error');
    printDiagnostics(errors, stderr);
    if (errors.length > 0) broken.push({ file, text: errors.map((error) => formatDiagnostic(error)).join('\n') });
  };

  const search = new Report();
  const files = findTestFiles(paths.length > 0 ? paths : ['.'], search);
  tellOf(paths.join(' ') || '.', search);
  const coverage = new Coverage();
  const running = { ...options, whileFetching, warn: tell };
  for (const file of files) {
    const report = new Report();
    const tests = await loadSuite(file, running, report);
    tellOf(file, report);
    const isChosen = ({ name }: { name: string }) =>
      matchesWildcard(`*${filter?.toLowerCase() ?? ''}*`, name.toLowerCase());
    passedOver.push(...tests.filter((each) => !isChosen(each)).map(({ name }) => name));
    if (tests.some(isChosen)) stdout.write(`${paint('bold', printable(file))}\n`);
    const before = results.length;
    for (const chosen of tests.filter(isChosen)) {
      const result = await runTest(chosen, running, coverage);
      results.push(result);
      stdout.write(describeResult(result, paint, stdout.columns || 160));
    }
    if (tests.every(isChosen)) tellOf(file, idleInAll(tests, results.slice(before)));
  }
  if (results.length + broken.length === 0)
    throw new UsageError(
      [`no test's name holds "${filter}"`, didYouMean(filter ?? '', passedOver) ?? []].flat().join('; '),
    );
  if (options.junit !== undefined) writeReport(options.junit, results, broken);

  if (results.length > 0 && (filter === undefined || options.requireCoverage))
    stdout.write(`\n${describeCoverage(coverage, paint)}`);
  return conclude(
    {
      results,
      broken,
      passedOver,
      isThin: options.requireCoverage === true && coverage.goals.some(({ isMet }) => !isMet),
    },
    began,
  );
}

interface Tally {
  readonly results: readonly TestResult[];
  readonly broken: readonly BrokenFile[];
  readonly passedOver: readonly string[];
  /** Coverage was required, and falls short. */
  readonly isThin: boolean;
}

function conclude({ results, broken, passedOver, isThin }: Tally, began: number): number {
  const { stdout } = process;
  const paint = painterFor(stdout);
  const failed = results.filter(({ failures }) => failures.length > 0).length;
  const parts = [
    failed > 0 && paint('red', `${failed} failed`),
    results.length > failed && paint('green', `${results.length - failed} passed`),
    passedOver.length > 0 && `${passedOver.length} filtered out`,
    broken.length > 0 && paint('red', `${counted(broken.length, 'file')} with errors`),
    isThin && paint('red', 'coverage is incomplete'),
  ];
  stdout.write(`${parts.filter(Boolean).join(', ')} in ${formatElapsed(performance.now() - began)}\n`);
  if (broken.length > 0) return EXIT.invalid;
  return failed > 0 || isThin ? EXIT.failed : EXIT.succeeded;
}

function writeReport(path: string, results: readonly TestResult[], broken: readonly BrokenFile[]): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(
      path,
      junitReport(results, broken, (failure) => describeFailure(failure, (_, text) => text)),
    );
  } catch (error) {
    throw new UsageError(`can't write the JUnit report: ${errorMessage(error)}`);
  }
}

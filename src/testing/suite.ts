// Reads a test file and the pipeline that it is about, and finds all that is wrong with either before a test runs.
import type { InputOptions, LoadOptions, MachineOptions } from '../engine/options.ts';
import { parseDocuments, readSource, spanOf, Report } from '../manifests/index.ts';
import { bindMocks, type BoundMock } from '../mocks/index.ts';
import { checkNames } from './expectations.ts';
import { refuseIdleAssertions } from './idle-assertions.ts';
import { suiteSchema, type SuiteSpec, type TestSpec } from './schema.ts';
import { Subjects, type Subject } from './subjects.ts';

export interface TestOptions extends Omit<InputOptions, 'typed'>, LoadOptions, MachineOptions {
  /** Called with what the runtime of a real step has to say. */
  readonly warn: (message: string) => void;
}

export interface Test extends Subject {
  readonly name: string;
  readonly spec: TestSpec;
  /** Its own, which come first, and the file's. */
  readonly mocks: { readonly own: readonly BoundMock[]; readonly shared: readonly BoundMock[] };
  readonly startsAt: number;
}

/** Fixed, so that a test which reads the clock gives the same every day. */
const START = Date.UTC(2025, 0, 1);

/** Gives no tests if an error was reported. */
export async function loadSuite(file: string, options: TestOptions, report: Report): Promise<Test[]> {
  const errorsBefore = report.errorCount;
  const reading = new Report();
  const suite = await readSuite(file, reading);
  // What a manifest is only warned of, such as a key that is set twice, would drop assertions here.
  for (const found of reading.diagnostics) report.add({ ...found, severity: 'error' });
  if (!suite) return [];
  const subjects = new Subjects(file, suite, options, report);
  const tests: Omit<Test, 'mocks'>[] = [];
  for (const spec of suite.tests) {
    const subject = await subjects.of(spec);
    if (subject) tests.push({ ...subject, name: spec.name.value, spec, startsAt: spec.now ?? suite.now ?? START });
  }
  const bound = withMocks(tests, suite, report);
  return report.errorCount > errorsBefore ? [] : bound;
}

function withMocks(tests: readonly Omit<Test, 'mocks'>[], suite: SuiteSpec, report: Report): Test[] {
  const directories = [...new Set(tests.map(({ directory }) => directory))];
  if (directories.length === 0) return [];
  const shared = bindMocks(suite.mocks ?? [], directories, report);
  const sharedBy = new Map(directories.map((directory, index) => [directory, shared[index] ?? []]));
  return tests.map((test) => {
    const { spec, directory } = test;
    const [own = []] = bindMocks(spec.mocks ?? [], [directory], report);
    if (spec.expect) checkNames(spec.expect, directory, report);
    return { ...test, mocks: { own, shared: sharedBy.get(directory) ?? [] } };
  });
}

async function readSuite(file: string, report: Report): Promise<SuiteSpec | undefined> {
  const source = await readSource(file, report);
  const [document, second] = source ? parseDocuments(source, report) : [];
  if (!source || report.errorCount > 0) return undefined;
  if (second) report.error('invalid-value', second, 'a test file holds one document', 'list every test under "tests"');
  const isResource = document?.kind === 'mapping' && document.entries.has('apiVersion');
  const suite = document && !isResource ? suiteSchema(document, report, 'a test file') : undefined;
  if (document && report.errorCount === 0) refuseIdleAssertions(document, report);
  if (report.errorCount === 0 && !suite?.tests.length) {
    const hint = isResource ? 'the tests of NAME.yaml go in NAME.test.yaml, beside it' : 'list them under "tests"';
    report.error(
      'empty-file',
      suite ? spanOf(suite, 'tests') : { source, start: 0, end: 0 },
      'the file holds no tests',
      hint,
    );
  }
  if (!suite?.tests.length) return undefined;
  refuseNamesakes(suite.tests, report);
  return suite;
}

function refuseNamesakes(tests: readonly TestSpec[], report: Report): void {
  const names = new Set<string>();
  for (const { name } of tests) {
    if (names.has(name.value)) report.error('duplicate-name', name.span, `another test is named "${name.value}"`);
    names.add(name.value);
  }
}

// Reads a test file and the pipeline that it is about, and finds all that is wrong with either before a test runs.
import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import type { InputOptions, LoadOptions, MachineOptions } from '../engine/options.ts';
import { requireFolder } from '../engine/parameters.ts';
import type { Project } from '../engine/project.ts';
import { GIT_IMAGE, inspect, readFiles } from '../engine/request.ts';
import { choose, prepareEach, type PreparedRun } from '../engine/selection.ts';
import { didYouMean, parseDocuments, readSource, Report, spanOf, TEST_FILE, type Text } from '../manifests/index.ts';
import { bindMocks, Directory, type BoundMock } from '../mocks/index.ts';
import { checkNames } from './expectations.ts';
import { inspectForCluster } from './project.ts';
import { suiteSchema, type SuiteSpec, type TestSpec } from './schema.ts';

export interface TestOptions extends Omit<InputOptions, 'typed'>, LoadOptions, MachineOptions {
  /** Called with what the runtime of a real step has to say. */
  readonly warn: (message: string) => void;
}

export interface Suite {
  readonly file: string;
  readonly tests: readonly Test[];
}

export interface Test {
  readonly name: string;
  readonly spec: TestSpec;
  readonly run: PreparedRun;
  readonly directory: Directory;
  /** Its own, which come first, and the file's. */
  readonly mocks: { readonly own: readonly BoundMock[]; readonly shared: readonly BoundMock[] };
  readonly startsAt: number;
}

/** Fixed, so that a test which reads the clock gives the same every day. */
const START = Date.UTC(2025, 0, 1);

export async function loadSuite(file: string, options: TestOptions, report: Report): Promise<Suite | undefined> {
  const errorsBefore = report.errorCount;
  const suite = await readSuite(file, report);
  if (!suite) return undefined;
  const beside = (path: string) => (isAbsolute(path) ? path : join(dirname(file), path));
  for (const { value, span } of suite.files ?? []) {
    if (!existsSync(beside(value)))
      report.error('unreadable', span, `there is no ${beside(value)}`, "paths start from the test file's folder");
  }
  if (report.errorCount > errorsBefore) return undefined;

  const namesake = ['yaml', 'yml', 'json']
    .map((ending) => file.replace(TEST_FILE, `.${ending}`))
    .find((path) => path !== file && existsSync(path));
  const paths = suite.files?.map(({ value }) => beside(value)) ?? [namesake ?? dirname(file)];
  const mocks = [suite, ...suite.tests].flatMap((each) => each.mocks ?? []);
  const project = await (mocks.some(({ answers }) => answers.some(({ real }) => real)) ? inspect : inspectForCluster)(
    await readFiles(paths, options, report),
    options,
    report,
    startOf(suite, suite.tests[0], beside),
  );
  if (report.errorCount > errorsBefore) return undefined;

  const starts = new Map<string, Pick<Test, 'run' | 'directory'> | undefined>();
  const tests: Omit<Test, 'mocks'>[] = [];
  for (const spec of suite.tests) {
    const start = startOf(suite, spec, beside);
    const { run: name = suite.run } = spec;
    const key = JSON.stringify([
      name?.value,
      start.entrypoint?.value,
      [...start.params].map(String),
      [...start.workspaces],
    ]);
    if (!starts.has(key)) starts.set(key, await prepare(project, { name, namesake, suite, spec }, start, report));
    const prepared = starts.get(key);
    if (prepared) tests.push({ ...prepared, name: spec.name.value, spec, startsAt: spec.now ?? suite.now ?? START });
  }
  const bound = withMocks(tests, suite, report);
  return report.errorCount > errorsBefore ? undefined : { file, tests: bound };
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
  const errorsBefore = report.errorCount;
  const source = await readSource(file, report);
  const [document, second] = source ? parseDocuments(source, report) : [];
  if (!source || report.errorCount > errorsBefore) return undefined;
  if (second) report.error('invalid-value', second, 'a test file holds one document', 'list every test under "tests"');
  const isResource = document?.kind === 'mapping' && document.entries.has('apiVersion');
  const suite = document && !isResource ? suiteSchema(document, report, 'a test file') : undefined;
  if (report.errorCount === errorsBefore && !suite?.tests.length) {
    const hint = isResource ? 'the tests of NAME.yaml go in NAME.test.yaml, beside it' : 'list them under "tests"';
    report.error(
      'empty-file',
      suite ? spanOf(suite, 'tests') : { source, start: 0, end: 0 },
      'the file holds no tests',
      hint,
    );
  }
  const names = new Set<string>();
  for (const { name } of suite?.tests ?? []) {
    if (names.has(name.value)) report.error('duplicate-name', name.span, `another test is named "${name.value}"`);
    names.add(name.value);
  }
  return suite?.tests.length ? suite : undefined;
}

function startOf(suite: SuiteSpec, spec: TestSpec | undefined, beside: (path: string) => string) {
  const both = (field: 'params' | 'workspaces') => [...(suite[field] ?? []), ...(spec?.[field] ?? [])];
  return {
    params: new Map(both('params').map(({ key, value }) => [key.value, value])),
    workspaces: new Map(both('workspaces').map(({ key, value }) => [key.value, resolve(beside(value.value))])),
    resources: new Map<string, Text>(),
    entrypoint: spec?.entrypoint ?? suite.entrypoint,
    gitImage: GIT_IMAGE,
  };
}

interface Subject {
  readonly name: Text | undefined;
  /** The file that the test file is named after. */
  readonly namesake: string | undefined;
  readonly suite: SuiteSpec;
  readonly spec: TestSpec;
}

async function prepare(project: Project, subject: Subject, start: ReturnType<typeof startOf>, report: Report) {
  const { suite, spec } = subject;
  const resource = chooseOne(project, subject, report);
  if (!resource) return undefined;
  // The test brings its own mocks, so the engine is only told to expect some.
  const options = { ...start, mocks: { sources: [], isDry: false } };
  const [run] = await prepareEach(project, [resource], options);
  if (!run?.blueprint) return undefined;
  for (const [field, noun] of [
    ['params', 'param'],
    ['workspaces', 'workspace or volume'],
  ] as const) {
    const taken = run.program.takes[field];
    // What a file gives all its tests may be meant for those that run something else.
    for (const { key } of [...((spec.run ?? spec.entrypoint) ? [] : (suite[field] ?? [])), ...(spec[field] ?? [])]) {
      if (!taken.includes(key.value))
        report.error(
          'unknown-name',
          key.span,
          `there is no ${noun} "${key.value}" to set`,
          didYouMean(key.value, taken),
        );
    }
  }
  for (const [name, folder] of start.workspaces) requireFolder(folder, `the test's workspace "${name}"`, report);
  if (start.entrypoint && resource.group !== 'argoproj.io')
    report.error('invalid-value', start.entrypoint.span, 'only an Argo workflow has an entrypoint', 'use "run"');
  return { run, directory: new Directory(run.blueprint) };
}

function chooseOne(project: Project, { name, namesake, suite }: Subject, report: Report) {
  const catalogs = [...project.catalogs.values()];
  const inNamesake = (list: 'runs' | 'outermost' | 'definitions') =>
    catalogs.flatMap((catalog) => catalog[list]).filter(({ node }) => node.source.name === namesake);
  const near = name
    ? undefined
    : [inNamesake('runs'), inNamesake('outermost'), inNamesake('definitions')].find((list) => list.length > 0);
  const faults = new Report();
  const chosen = near ?? choose(project, name?.value, faults);
  if (chosen.length === 1) return chosen[0];
  const span = name?.span ?? spanOf(suite);
  const [fault] = faults.diagnostics;
  const names = chosen.map(({ kind, name, generateName }) => `${kind.value}/${(name ?? generateName)?.value}`);
  const hint =
    fault?.hint?.replaceAll('--name ', 'run: ') ?? `choose one: ${names.map((each) => `run: ${each}`).join(', ')}`;
  report.error('nothing-to-run', span, fault?.message ?? `${chosen.length} resources could be tested`, hint);
  return undefined;
}

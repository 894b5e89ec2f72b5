// What the tests of a file run: the files that it names, checked, and started with each test's params.
import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { refuseUnfilled } from '../engine/input/as-code/choice.ts';
import { fillingOf } from '../engine/input/as-code/filled.ts';
import { requireFolder } from '../engine/input/paths.ts';
import type { Project } from '../engine/input/project.ts';
import { GIT_IMAGE, inspect, readFiles } from '../engine/input/request.ts';
import { choose, prepareEach, type PreparedRun, type RunSelection } from '../engine/input/selection.ts';
import type { InputOptions, LoadOptions } from '../engine/options.ts';
import { didYouMean, Report, spanOf, TEST_FILE, type Text } from '../manifests/index.ts';
import { Directory, hasRealAnswer } from '../mocks/index.ts';
import type { SuiteSpec, TestSpec } from './schema.ts';

export interface Subject {
  readonly run: PreparedRun;
  readonly directory: Directory;
}

const NOUNS = { params: 'param', workspaces: 'workspace or volume' } as const;

/** Tests that start alike share a subject, and all share one reading of the files where that can be. */
export class Subjects {
  readonly #file: string;
  readonly #suite: SuiteSpec;
  readonly #options: InputOptions & LoadOptions;
  readonly #report: Report;
  /** The file that the test file is named after. */
  readonly #namesake: string | undefined;
  readonly #known = new Map<string, Subject | undefined>();
  /** Null if the files have errors. */
  #project: Project | null | undefined;

  constructor(file: string, suite: SuiteSpec, options: InputOptions & LoadOptions, report: Report) {
    [this.#file, this.#suite, this.#options, this.#report] = [file, suite, options, report];
    const beside = ['yaml', 'yml', 'json'].map((ending) => file.replace(TEST_FILE, `.${ending}`));
    this.#namesake = beside.find((path) => path !== file && existsSync(path));
  }

  /** Gives undefined after reporting why. */
  async of(spec: TestSpec): Promise<Subject | undefined> {
    const suite = this.#suite;
    const both = (field: keyof typeof NOUNS) => [...(suite[field] ?? []), ...(spec[field] ?? [])];
    const start: RunSelection = {
      name: (spec.run ?? suite.run)?.value,
      params: new Map(both('params').map(({ key, value }) => [key.value, value])),
      workspaces: new Map(both('workspaces').map(({ key, value }) => [key.value, resolve(this.#beside(value))])),
      resources: new Map(),
      entrypoint: spec.entrypoint ?? suite.entrypoint,
      gitImage: GIT_IMAGE,
      // The test brings its own mocks, so the engine is only told to expect some.
      mocks: { sources: [], isDry: false },
    };
    const key = JSON.stringify([start.name, start.entrypoint?.value, textsOf(start.params), [...start.workspaces]]);
    if (!this.#known.has(key)) this.#known.set(key, await this.#prepare(spec, start));
    return this.#known.get(key);
  }

  #beside({ value }: Text): string {
    return isAbsolute(value) ? value : join(dirname(this.#file), value);
  }

  async #open(start: RunSelection): Promise<Project | null> {
    const [suite, report] = [this.#suite, this.#report];
    const missing = suite.files?.filter((path) => !existsSync(this.#beside(path))) ?? [];
    for (const path of missing)
      report.error(
        'unreadable',
        path.span,
        `there is no ${this.#beside(path)}`,
        "paths start from the test file's folder",
      );
    if (missing.length > 0) return null;

    const errorsBefore = report.errorCount;
    const paths = suite.files?.map((path) => this.#beside(path)) ?? [this.#namesake ?? dirname(this.#file)];
    // A test says all that it starts with, whatever a project file gives to runs.
    const reading = { secret: this.#options.secret, name: start.name, param: new Map(textsOf(start.params)) };
    const resources = await readFiles(paths, reading, report);
    const runsSome = [suite, ...suite.tests].some(({ mocks }) => mocks?.some(hasRealAnswer));
    const project = await inspect(resources, this.#options, report, start, runsSome ? undefined : 'any');
    return report.errorCount > errorsBefore ? null : project;
  }

  async #prepare(spec: TestSpec, start: RunSelection): Promise<Subject | undefined> {
    const [suite, report] = [this.#suite, this.#report];
    // Pipelines-as-Code's placeholders are filled in from the params as the files are read.
    const isStale = this.#project === undefined || (this.#project && fillingOf(this.#project.library.resources));
    if (isStale) this.#project = await this.#open(start);
    const project = this.#project;
    const resource = project && chooseOne(project, spec.run ?? suite.run, this.#namesake, suite, report);
    if (!project || !resource) return undefined;
    const filling = fillingOf(project.library.resources);
    refuseUnfilled([resource], project.library.resources, report);
    for (const [name, folder] of start.workspaces) requireFolder(folder, `the test's workspace "${name}"`, report);
    if (start.entrypoint && resource.group !== 'argoproj.io')
      report.error('invalid-value', start.entrypoint.span, 'only an Argo workflow has an entrypoint', 'use "run"');

    const [run] = await prepareEach(project, [resource], start);
    if (!run?.blueprint) return undefined;
    const { params, workspaces } = run.program.takes;
    this.#refuseUntaken(spec, 'params', [...params, ...(filling?.names ?? [])]);
    this.#refuseUntaken(spec, 'workspaces', workspaces);
    return { run, directory: new Directory(run.blueprint) };
  }

  #refuseUntaken(spec: TestSpec, field: keyof typeof NOUNS, taken: readonly string[]): void {
    // What a file gives all its tests is no fault in one that runs something else.
    const shared = (spec.run ?? spec.entrypoint) ? [] : (this.#suite[field] ?? []);
    for (const { key } of [...shared, ...(spec[field] ?? [])].filter(({ key }) => !taken.includes(key.value))) {
      const message = `there is no ${NOUNS[field]} "${key.value}" to set`;
      this.#report.error('unknown-name', key.span, message, didYouMean(key.value, taken));
    }
  }
}

const textsOf = (params: RunSelection['params']) => [...params].map(([name, { value }]) => [name, value] as const);

function chooseOne(
  project: Project,
  name: Text | undefined,
  namesake: string | undefined,
  suite: SuiteSpec,
  report: Report,
) {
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

import type { Blueprint, Program, StartOptions } from '../../dialect/index.ts';
import { baseNameOf, didYouMean, spanNamed, Text, type Report, type Resource } from '../../manifests/index.ts';
import { refuseUnfilled, startedBy } from './as-code/choice.ts';
import { fillingOf } from './as-code/filled.ts';
import { withRemotes, type Project } from './project.ts';

export interface RunSelection extends StartOptions {
  /** `NAME` or `KIND/NAME`. */
  readonly name?: string;
  /** The names that some run must take. Left out, all are: the rest are defaults, meant for whichever run knows them. */
  readonly required?: Readonly<Record<'params' | 'workspaces' | 'resources', ReadonlyMap<string, unknown> | undefined>>;
}

/** The `NAME=VALUE`s of an option, each placed at that option for diagnostics. */
export function textsOf(pairs: Iterable<readonly [string, string]> | undefined, flag: string): Map<string, Text> {
  return new Map([...(pairs ?? [])].map(([name, value]) => [name, new Text(value, spanNamed(`${flag} ${name}`))]));
}

export function textOf(value: string | undefined, flag: string): Text | undefined {
  return value === undefined ? undefined : new Text(value, spanNamed(flag));
}

/** A run that has been checked and can start. */
export interface PreparedRun {
  readonly project: Project;
  readonly resource: Resource;
  readonly options: StartOptions;
  readonly program: Program;
  /** Set if it has mocks, or is a dry run. */
  readonly blueprint?: Blueprint;
}

/** Decides what the user means to run, in order, and checks each against the options. */
export async function prepareRuns(project: Project, selection: RunSelection, report: Report): Promise<PreparedRun[]> {
  const chosen = choose(project, selection.name, report);
  if (selection.only && chosen.length > 1) {
    const hint = `choose one with --name: ${chosen.slice(0, 8).map(baseNameOf).join(', ')}`;
    report.error('nothing-to-run', selection.only.span, `the files hold ${chosen.length} runs`, hint);
    return [];
  }
  const prepared = await prepareEach(project, chosen, selection);
  if (prepared.length > 0 && prepared.length === chosen.length) refuseUntakenOptions(prepared, selection, report);
  if (selection.mocks && prepared.length === chosen.length)
    (await import('./mocking.ts')).checkMocks(prepared, selection.mocks, report);
  const starting = prepared.map(({ resource }) => resource);
  refuseUnfilled(starting, project.library.resources, report);
  return prepared;
}

/** Leaves out those for which an error was reported. */
export async function prepareEach(
  project: Project,
  resources: readonly Resource[],
  options: StartOptions,
): Promise<PreparedRun[]> {
  const runs = await withRemotes(project, () =>
    resources.flatMap((resource) => {
      const program = project.catalogs.get(resource.group)?.prepare(resource, options);
      return program ? { project, resource, options, program } : [];
    }),
  );
  const { mocks } = options;
  if (!mocks) return runs;
  const { withMocks } = await import('./mocking.ts');
  const mocked: PreparedRun[] = [];
  for (const run of runs) mocked.push(await withMocks(run, mocks));
  return mocked;
}

/** The runs, or else the one definition, that the user means. */
export function choose({ library, catalogs }: Project, name: string | undefined, report: Report): readonly Resource[] {
  const among = (list: 'runs' | 'definitions' | 'outermost') => {
    const members = new Set([...catalogs.values()].flatMap((catalog) => catalog[list]));
    return library.resources.filter((resource) => members.has(resource));
  };
  const runs = among('runs');
  const filling = fillingOf(library.resources);
  if (name === undefined && runs.length > 0) return filling ? startedBy(filling, runs, report) : runs;

  const startable = [...runs, ...among('definitions')];
  const outermost = among('outermost');
  const unnamed = outermost.length > 0 ? outermost : startable;
  const matches = name === undefined ? unnamed : startable.filter((resource) => answersTo(resource, name));
  // A run often has the name of the definition that it runs.
  const namedRuns = matches.filter((resource) => runs.includes(resource));
  if (namedRuns.length > 0 || matches.length === 1) return namedRuns.length > 0 ? namedRuns : matches;

  const [first] = matches;
  if (first) {
    const choices = matches.map((resource) => `--name ${resource.kind.value}/${baseNameOf(resource)}`);
    const hint = `choose one: ${choices.slice(0, 8).join(', ')}${choices.length > 8 ? ', …' : ''}`;
    report.error('nothing-to-run', first.kind.span, `${matches.length} resources could be started`, hint);
  } else if (name !== undefined) {
    report.error(
      'nothing-to-run',
      spanNamed('--name'),
      `nothing to run is named "${name}"`,
      didYouMean(name, startable.map(baseNameOf)),
    );
  } else if (report.errorCount === 0) {
    const hint = 'windlass runs a Workflow, PipelineRun or TaskRun, or starts a Pipeline, Task or workflow template';
    report.error(
      'nothing-to-run',
      library.resources[0]?.kind.span ?? spanNamed('run'),
      'there is nothing to run',
      hint,
    );
  }
  return [];
}

function answersTo(resource: Resource, wanted: string): boolean {
  const slash = wanted.indexOf('/');
  if (slash >= 0 && wanted.slice(0, slash).toLowerCase() !== resource.kind.value.toLowerCase()) return false;
  return [baseNameOf(resource), resource.generateName?.value].includes(wanted.slice(slash + 1));
}

function refuseUntakenOptions(runs: readonly PreparedRun[], options: RunSelection, report: Report): void {
  const kinds = [
    ['params', '-p', 'parameter'],
    ['workspaces', '-w', 'workspace or volume'],
    ['resources', '--resource', 'resource'],
  ] as const;
  for (const [kind, flag, noun] of kinds) {
    const taken = new Set(runs.flatMap(({ program }) => program.takes[kind]));
    if (kind === 'params')
      for (const name of fillingOf(runs[0]?.project.library.resources ?? [])?.names ?? []) taken.add(name);
    for (const [name, value] of options[kind]) {
      if (taken.has(name) || (options.required && !options.required[kind]?.has(name))) continue;
      const span = typeof value === 'string' ? spanNamed(`${flag} ${name}`) : value.span;
      report.error('unknown-option', span, `there is no ${noun} "${name}" to set`, didYouMean(name, taken));
    }
  }
  if (options.entrypoint && !runs.some(({ resource }) => resource.group === 'argoproj.io')) {
    report.error('unknown-option', options.entrypoint.span, 'only an Argo workflow has an entrypoint', 'use --name');
  }
}

// Joins mocks to runs. It is loaded only for a run that has some, or that is a dry run.
import type { Blueprint, MockRequest, StartOptions } from '../../dialect/index.ts';
import { History, systemClock, type NodeRecord } from '../../kernel/index.ts';
import { Report, type Resource } from '../../manifests/index.ts';
import { bindMocks, Directory, hasRealAnswer, readMocks, refuseUnmocked, ScriptedMocks } from '../../mocks/index.ts';
import { dialectOf } from '../dialects.ts';
import { UsageError } from '../errors.ts';
import { withRemotes, type Project } from './project.ts';
import type { PreparedRun } from './selection.ts';

export async function blueprintOf(
  project: Project,
  resource: Resource,
  options: StartOptions,
): Promise<Blueprint | undefined> {
  const make = await project.catalogs.get(resource.group)?.blueprints();
  return withRemotes(project, () => make?.(resource, options));
}

/** Reads what a node of this resource's runs was given and what it gave. */
export async function valueReaderFor({ group }: Resource) {
  const { outline } = await dialectOf(group);
  return (node: NodeRecord, history = new History()) => outline.valuesOf(node, history);
}

/** Gives the run a program that the mocks answer in. Those that are meant for other runs are passed over. */
export async function withMocks(run: PreparedRun, request: MockRequest): Promise<PreparedRun> {
  const { sources, isDry } = request;
  const { project, resource, options, program } = run;
  const blueprint = await blueprintOf(project, resource, options);
  if (!blueprint) throw new Error(`a ${resource.kind.value} was checked, and yet has no blueprint`);
  const unheard = new Report();
  const [bound = []] =
    sources.length > 0 ? bindMocks(readMocks(sources, unheard), [new Directory(blueprint)], unheard) : [];
  const matched = bound.map(({ selector }) => selector.written.value);
  // An edit that renames a task would otherwise have a retry run it for real.
  const lost = isDry ? undefined : request.matched?.find((name) => !matched.includes(name));
  if (lost !== undefined)
    throw new UsageError(
      `the run mocks "${lost}", which the files no longer have; bring that name back, or start a new run`,
    );
  if (bound.length === 0 && !isDry) return { ...run, blueprint };
  const valuesOf = await valueReaderFor(resource);
  const mocks = new ScriptedMocks({
    blueprint,
    mocks: bound,
    mode: isDry ? 'dry' : 'real',
    clock: systemClock,
    paramsOf: (node) => valuesOf(node).inputs,
  });
  const root: typeof program.root = (identity) => ({ ...program.root(identity), mocks });
  return { ...run, blueprint, options: { ...options, mocks: { ...request, matched } }, program: { ...program, root } };
}

/** Reports the mocks that fit none of a command's runs, and what can't run here and has no mock. */
export function checkMocks(runs: readonly PreparedRun[], { sources, isDry }: MockRequest, report: Report): void {
  const directories = runs.flatMap(({ blueprint }) => (blueprint ? new Directory(blueprint) : []));
  if (directories.length === 0) return;
  const mocks = readMocks(sources, report);
  const bound = bindMocks(mocks, directories, report);
  for (const { span } of isDry ? mocks.filter(hasRealAnswer) : [])
    report.error('invalid-value', span, 'nothing runs for real on the mock runtime', "use another, with --mock '*'");
  if (!isDry) directories.forEach((directory, index) => refuseUnmocked(directory, bound[index] ?? [], report));
}

import { readConfig, type Catalog, type CheckOptions } from '../../dialect/index.ts';
import { Library, nearest, type Report, type Resource, type Text } from '../../manifests/index.ts';
import { cacheFolder } from '../../store/folders.ts';
import { DIALECTS } from '../dialects.ts';
import type { ClusterSettings } from '../options.ts';
import { Remotes, type RemoteSettings } from './remotes.ts';

/** The user's resources, as each dialect understands them. */
export interface Project {
  readonly library: Library;
  readonly options: CheckOptions;
  /** By API group, for the dialects that the library uses. */
  readonly catalogs: ReadonlyMap<string, Catalog>;
  readonly remotes: Remotes;
}

export const ON_CLUSTER = { onCluster: true, withoutController: true } satisfies Partial<CheckOptions>;

/** The resources and, for a run on a cluster, those of the cluster's objects that they or `params` name. */
export async function libraryOf(
  resources: readonly Resource[],
  cluster: ClusterSettings | undefined,
  params: ReadonlyMap<string, Text> = new Map(),
): Promise<Library> {
  if (!cluster) return new Library(resources);
  const values = [...params.values()].map(({ value }) => value);
  return (await import('../cluster/index.ts')).libraryOn(cluster, resources, values);
}

export async function openProject(
  given: Library | readonly Resource[],
  options: CheckOptions,
  report: Report,
  remoteSettings: RemoteSettings = {},
): Promise<Project> {
  if (options.onCluster) report.target = options.withoutController ? 'cluster' : 'controller';
  const library = given instanceof Library ? given : new Library(given);
  const remotes = new Remotes(library, { cacheFolder: cacheFolder(), ...remoteSettings }, report);
  const catalogs = new Map<string, Catalog>();
  for (const [group, load] of DIALECTS) {
    if (!library.resources.some((resource) => resource.group === group)) continue;
    catalogs.set(group, await (await load()).open(library, { ...options, remotes }, report));
  }
  return { library, options, catalogs, remotes };
}

/** Calls `check` until all the remote definitions that it reaches are at hand, and gives what it then returns. */
export function withRemotes<T>({ remotes, catalogs }: Project, check: () => T): Promise<T> {
  return remotes.settle(check, (resource) => catalogs.get(resource.group)?.admit?.(resource));
}

export async function checkProject(project: Project, report: Report): Promise<void> {
  const { library, catalogs } = project;
  for (const resource of library.resources) {
    readConfig(resource, report);
    checkGroup(resource, report);
  }
  for (const catalog of catalogs.values()) await withRemotes(project, () => catalog.check());
}

/** Warns of what works here but not on upstream, also in the remote definitions that have been fetched. */
export async function checkPortable({ catalogs }: Project, report: Report): Promise<void> {
  for (const catalog of catalogs.values()) (await catalog.portability()).checkFiles(report);
}

const RUN_KINDS = new Map([
  ['Workflow', 'argoproj.io/v1alpha1'],
  ['WorkflowTemplate', 'argoproj.io/v1alpha1'],
  ['Pipeline', 'tekton.dev/v1'],
  ['PipelineRun', 'tekton.dev/v1'],
  ['Task', 'tekton.dev/v1'],
  ['TaskRun', 'tekton.dev/v1'],
]);

/** Other projects' kinds are ignored, so a slip in an `apiVersion` would otherwise drop a resource without a word. */
function checkGroup({ group, version, apiVersion, kind }: Resource, report: Report): void {
  if (DIALECTS.has(group)) return;
  const near = nearest(group, DIALECTS.keys());
  const meant = near ? `${near}/${version}` : group.includes('.') ? undefined : RUN_KINDS.get(kind.value);
  if (meant === undefined) return;
  report.error(
    'unknown-kind',
    apiVersion.span,
    `"${apiVersion.value}" has no ${kind.value}`,
    `did you mean "${meant}"?`,
  );
}

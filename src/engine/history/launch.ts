// What is stored of a run's input, so that a resume builds the same program even if the files have changed since.
import { isSecret, withoutSecrets, type MockRequest } from '../../dialect/index.ts';
import { baseNameOf, readResources, Report, Source, Text, type Resource } from '../../manifests/index.ts';
import type { RunInput } from '../../store/index.ts';
import { fillingOf } from '../input/as-code/filled.ts';
import { libraryOf, ON_CLUSTER, openProject } from '../input/project.ts';
import type { RemoteSettings } from '../input/remotes.ts';
import { prepareEach, textOf, textsOf, type PreparedRun } from '../input/selection.ts';
import type { ClusterSettings } from '../options.ts';
import type { MachineSettings } from '../settings.ts';
import { placesOf, readSecretsAgain, type SecretPlaces, type SecretSources } from './secrets.ts';

type Pairs = readonly (readonly [string, string])[];

/** Stored as JSON: add fields, but change none without a migration. */
export interface Launch {
  /** Where the command was typed, which is where the sources' names start from. */
  readonly folder: string;
  /** Among the resources that aren't Secrets. */
  readonly resourceIndex: number;
  /** A server puts a resource that names no namespace into the one that it was sent to. */
  readonly namespace?: string;
  readonly params: Pairs;
  readonly workspaces: Pairs;
  readonly resources: Pairs;
  readonly entrypoint?: string;
  readonly only?: string;
  /** The stored sources have Pipelines-as-Code's placeholders filled in. This is for reading the files again. */
  readonly placeholders?: { readonly run: string; readonly values: Pairs };
  readonly gitImage: string;
  readonly keepUnresolved: boolean;
  readonly mocks?: MockRequest;
  readonly settings: MachineSettings;
  readonly pins?: RemoteSettings['pins'];
  readonly secrets: SecretPlaces;
}

interface ReadLaunch extends Pick<PreparedRun, 'project' | 'options'> {
  /** Undefined if the sources no longer read as they did. */
  readonly resource: Resource | undefined;
}

export function inputToStore(
  run: PreparedRun,
  settings: MachineSettings,
  envFiles: SecretSources['envFiles'],
): RunInput {
  const { project, options } = run;
  const secrets = project.library.resources.filter(isSecret);
  const others = project.library.resources.filter((resource) => !isSecret(resource));
  const values = (texts: ReadonlyMap<string, Text>) => [...texts].map(([name, text]) => [name, text.value] as const);
  const filling = fillingOf(others);
  const launch: Launch = {
    folder: process.cwd(),
    resourceIndex: others.indexOf(run.resource),
    namespace: run.resource.namespace,
    params: values(options.params),
    workspaces: [...options.workspaces],
    resources: values(options.resources),
    entrypoint: options.entrypoint?.value,
    only: options.only?.value,
    placeholders: filling && { run: baseNameOf(run.resource), values: [...filling.values] },
    gitImage: options.gitImage,
    mocks: options.mocks,
    keepUnresolved: project.options.keepUnresolved,
    settings,
    pins: project.remotes.pins(),
    secrets: placesOf(secrets, envFiles),
  };
  return { launch, sources: sourcesToStore(others) };
}

export function sourcesToStore(resources: readonly Resource[]): RunInput['sources'] {
  return [...new Set(resources.map(({ node }) => node.source))].map(asStored);
}

export function asStored(source: Source): RunInput['sources'][number] {
  return { name: source.name, text: withoutSecrets(source) };
}

/** In the order that `resourceIndex` counts in. */
export function resourcesIn(sources: RunInput['sources'], report: Report): Resource[] {
  return sources
    .flatMap(({ name, text }) => readResources({ source: new Source(name, text), discovered: true }, report))
    .filter((resource) => !isSecret(resource));
}

export function settingsOf({ launch }: RunInput): MachineSettings {
  return (launch as Launch).settings;
}

export function withSettings({ launch }: RunInput, settings: MachineSettings): unknown {
  return { ...(launch as Launch), settings };
}

export async function restoreRun(
  input: RunInput,
  supplied: SecretSources,
  report: Report,
  cluster = settingsOf(input).cluster,
): Promise<PreparedRun | undefined> {
  const launch = input.launch as Launch;
  const secrets = await readSecretsAgain(launch.secrets, supplied, report);
  return prepareLaunch(await readLaunch(input, secrets, report, { cluster }));
}

/** Gives undefined after reporting an error. */
export async function prepareLaunch({ project, resource, options }: ReadLaunch): Promise<PreparedRun | undefined> {
  const [run] = resource ? await prepareEach(project, [resource], options) : [];
  return run;
}

/** Reads a run's input as it was when the run started. Nothing is fetched, unless `remotes` or `cluster` says how. */
export async function readLaunch(
  input: RunInput,
  secrets: readonly Resource[],
  report: Report,
  { remotes, cluster }: { readonly remotes?: RemoteSettings; readonly cluster?: ClusterSettings } = {},
): Promise<ReadLaunch> {
  const launch = input.launch as Launch;
  const stored = resourcesIn(input.sources, report);
  const started = stored[launch.resourceIndex];
  if (started) stored[launch.resourceIndex] = { ...started, namespace: started.namespace ?? launch.namespace };
  const options = {
    params: textsOf(launch.params, '-p'),
    workspaces: new Map(launch.workspaces),
    resources: textsOf(launch.resources, '--resource'),
    entrypoint: textOf(launch.entrypoint, '--entrypoint'),
    only: textOf(launch.only, '--only'),
    gitImage: launch.gitImage,
    mocks: launch.mocks,
  };
  const checks = { keepUnresolved: launch.keepUnresolved, start: options, ...(launch.settings.cluster && ON_CLUSTER) };
  const library = await libraryOf([...stored, ...secrets], cluster, options.params);
  const project = await openProject(library, checks, report, remotes ?? { pins: launch.pins ?? [] });
  return { project, resource: stored[launch.resourceIndex], options };
}

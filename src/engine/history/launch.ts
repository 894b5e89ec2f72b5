// What is stored of a run's input, so that a resume builds the same program even if the files have changed since.
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { isSecret, withoutSecrets, type MockRequest } from '../../dialect/index.ts';
import { readInputs, readResources, readSource, Report, Source, spanNamed, Text } from '../../manifests/index.ts';
import type { Resource } from '../../manifests/index.ts';
import type { RunInput } from '../../store/index.ts';
import type { Power } from '../confinement.ts';
import type { ClusterSettings } from '../options.ts';
import { nameOf } from '../input/as-code/choice.ts';
import { fillingOf } from '../input/as-code/filled.ts';
import { libraryOf, ON_CLUSTER, openProject } from '../input/project.ts';
import type { RemoteSettings } from '../input/remotes.ts';
import { withEnvFileSecrets } from '../input/secrets.ts';
import { prepareEach, textsOf, type PreparedRun } from '../input/selection.ts';

/** Where and how pods run. A resume may change these. */
export interface MachineSettings {
  /** The first that works here is used. */
  readonly runtimes: readonly string[];
  /** `PATTERN=TARGET`, with absolute folders. */
  readonly images: readonly string[];
  readonly jobs: number;
  /** Use only what is cached. */
  readonly offline?: boolean;
  /** `REGISTRY=URL`, tried in order before the registry itself. */
  readonly registryMirrors?: readonly string[];
  /** Registries, as `host` or `host:port`, that may be spoken to without TLS. */
  readonly plainHttp?: readonly string[];
  /** What a server keeps from the run, whoever resumes it. */
  readonly withheld?: readonly Power[];
  /** Set for the `kubernetes` runtime. */
  readonly cluster?: ClusterSettings;
}

/** Where Secrets come from besides the run's own files. */
export interface SecretSources {
  readonly files: readonly string[];
  readonly envFiles: ReadonlyMap<string, string>;
}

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
  /** Secrets are never stored, only their names and where to read them again. */
  readonly secrets: { readonly names: readonly string[]; readonly files: Pairs; readonly envFiles: Pairs };
}

export function inputToStore(
  run: PreparedRun,
  settings: MachineSettings,
  envFiles: SecretSources['envFiles'],
): RunInput {
  const { project, options } = run;
  const secrets = project.library.resources.filter(isSecret);
  const others = project.library.resources.filter((resource) => !isSecret(resource));
  const sourcesOf = (resources: readonly Resource[]) => [...new Set(resources.map(({ node }) => node.source))];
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
    placeholders: filling && { run: nameOf(run.resource), values: [...filling.values] },
    gitImage: options.gitImage,
    mocks: options.mocks,
    keepUnresolved: project.options.keepUnresolved,
    settings,
    pins: project.remotes.pins(),
    secrets: {
      names: secrets.flatMap(({ name }) => name?.value ?? []),
      files: sourcesOf(secrets).map(({ name }) => [name, resolve(name)]),
      envFiles: [...envFiles].map(([name, path]) => [name, resolve(path)]),
    },
  };
  const sources = sourcesOf(others).map((source) => ({ name: source.name, text: withoutSecrets(source) }));
  return { launch, sources };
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
): Promise<{ run: PreparedRun; settings: MachineSettings } | undefined> {
  const launch = input.launch as Launch;
  const secrets = await readSecretsAgain(launch.secrets, supplied, report);
  const { project, resource, options } = await reopen(input, secrets, report, { cluster });
  const [run] = resource ? await prepareEach(project, [resource], options) : [];
  return run && { run, settings: launch.settings };
}

/** Reads a run's input as it was when the run started. Nothing is fetched, unless `remotes` or `cluster` says how. */
export async function reopen(
  input: RunInput,
  secrets: readonly Resource[],
  report: Report,
  { remotes, cluster }: { readonly remotes?: RemoteSettings; readonly cluster?: ClusterSettings } = {},
) {
  const launch = input.launch as Launch;
  const stored = input.sources.flatMap(({ name, text }) =>
    readResources({ source: new Source(name, text), discovered: true }, report).filter(
      (resource) => !isSecret(resource),
    ),
  );
  const started = stored[launch.resourceIndex];
  if (started) stored[launch.resourceIndex] = { ...started, namespace: started.namespace ?? launch.namespace };
  const options = {
    params: textsOf(launch.params, '-p'),
    workspaces: new Map(launch.workspaces),
    resources: textsOf(launch.resources, '--resource'),
    entrypoint: launch.entrypoint === undefined ? undefined : new Text(launch.entrypoint, spanNamed('--entrypoint')),
    only: launch.only === undefined ? undefined : new Text(launch.only, spanNamed('--only')),
    gitImage: launch.gitImage,
    mocks: launch.mocks,
  };
  const checks = { keepUnresolved: launch.keepUnresolved, start: options, ...(launch.settings.cluster && ON_CLUSTER) };
  const library = await libraryOf([...stored, ...secrets], cluster, options.params);
  const project = await openProject(library, checks, report, remotes ?? { pins: launch.pins ?? [] });
  return { project, resource: stored[launch.resourceIndex], options };
}

export async function readSecretsAgain(
  before: Launch['secrets'],
  supplied: SecretSources,
  report: Report,
): Promise<Resource[]> {
  const given = (await readInputs(supplied.files, report)).flatMap((input) => readResources(input, report));
  const found = given.filter(isSecret);
  const givenNames = new Set(found.map(({ name }) => name?.value));
  for (const [name, path] of before.files) {
    const file = isPlainFile(path) ? await readSource(path, report) : undefined;
    const resources = file
      ? readResources({ source: new Source(name, file.text), discovered: true }, new Report())
      : [];
    found.push(...resources.filter((resource) => isSecret(resource) && !givenNames.has(resource.name?.value)));
  }
  const remembered = before.envFiles.filter(([name, path]) => isPlainFile(path) && !givenNames.has(name));
  const secrets = await withEnvFileSecrets(found, new Map([...remembered, ...supplied.envFiles]), report);
  for (const name of before.names) {
    if (secrets.some((secret) => secret.name?.value === name)) continue;
    const message = `Secret "${name}" is no longer where the run found it, and history keeps no Secrets`;
    report.error(
      'missing-config',
      spanNamed('resume'),
      message,
      `pass it with --secrets-from FILE or --secret ${name}=ENV-FILE`,
    );
  }
  return secrets;
}

/** A pipe or standard input can't be read a second time. */
export function isPlainFile(path: string): boolean {
  return !path.startsWith('/dev/') && statSync(path, { throwIfNoEntry: false })?.isFile() === true;
}

// From files and options to runs that can start, in three steps that each add to one report.
import { resolve } from 'node:path';
import { decodeSource, readAllResources, readInputs, Report, spanNamed, type Resource } from '../../manifests/index.ts';
import { clusterFrom } from '../cluster/settings.ts';
import { mapOf, type ClusterSettings, type InputOptions, type LoadOptions, type StartRequest } from '../options.ts';
import { fillingOf, isAsCodeFile } from './as-code/filled.ts';
import { readParameterFile } from './parameters.ts';
import { isPlainFile, requireFolder } from './paths.ts';
import { checkPortable, checkProject, libraryOf, ON_CLUSTER, openProject, type Project } from './project.ts';
import type { RemoteSettings } from './remotes.ts';
import { withEnvFileSecrets } from './secrets.ts';
import { prepareRuns, textOf, textsOf, type PreparedRun, type RunSelection } from './selection.ts';

export const GIT_IMAGE = 'alpine/git';

/** Reads paths of files or folders, `-` for standard input, and text that is at hand. */
export async function readFiles(
  inputs: readonly (string | { readonly name: string; readonly text: string })[],
  options: LoadOptions,
  report: Report,
): Promise<Resource[]> {
  const paths = inputs.filter((input) => typeof input === 'string');
  const read = await readInputs(paths, report, options);
  for (const input of inputs) {
    const source = typeof input === 'string' ? undefined : decodeSource(input.name, Buffer.from(input.text), report);
    if (source) read.push({ source, discovered: false });
  }
  const found = read.some(({ source }) => isAsCodeFile(source))
    ? await (await import('./as-code/index.ts')).readAsCode(read, await occasionOf(options), report)
    : readAllResources(read, report);
  if (options.event !== undefined && !fillingOf(found))
    report.error('unknown-option', spanNamed('--event'), 'only a Pipelines-as-Code folder has events');
  return withEnvFileSecrets(found, mapOf(options.secret), report);
}

/** The faults of a parameter file are told when it is read for the run. */
async function occasionOf({ event, name, param, parameterFile }: LoadOptions) {
  const fromFile =
    parameterFile !== undefined && isPlainFile(parameterFile)
      ? await readParameterFile(parameterFile, new Report())
      : [];
  return {
    event,
    name,
    given: new Map([...[...fromFile].map(([key, text]) => [key, text.value] as const), ...mapOf(param)]),
  };
}

/** Judges every resource's validity. `any` cluster is for pods that will never start, and none is asked. */
export async function inspect(
  resources: readonly Resource[],
  options: InputOptions,
  report: Report,
  start?: RunSelection,
  cluster?: ClusterSettings | 'any',
): Promise<Project> {
  const checks = { keepUnresolved: options.keepUnresolved ?? false, start, ...(cluster && ON_CLUSTER) };
  const library = await libraryOf(resources, cluster === 'any' ? undefined : cluster, start?.params);
  const project = await openProject(library, checks, report, remoteSettingsFrom(options));
  await checkProject(project, report);
  return project;
}

/** Judges every resource, then binds those that the request means to run. None may start if an error was reported. */
export async function prepareRequest(
  resources: readonly Resource[],
  request: StartRequest,
  report: Report,
): Promise<PreparedRun[]> {
  const selection = await selectionFrom(request, report);
  const project = await inspect(resources, request, report, selection, clusterFrom(request));
  const runs = await prepareRuns(project, selection, report);
  if (request.portable) await checkPortable(project, report);
  for (const [name, folder] of mapOf(request.workspace)) {
    const wasTyped = selection.required?.workspaces?.has(name) ?? false;
    if (!wasTyped && !runs.some(({ program }) => program.takes.workspaces.includes(name))) continue;
    requireFolder(folder, wasTyped ? `-w ${name}` : `the project file's workspace "${name}"`, report);
  }
  warnOfIdleStandIns(project, request, report);
  return runs;
}

export async function selectionFrom(request: StartRequest, report: Report): Promise<RunSelection> {
  const { typed = request, parameterFile } = request;
  const fromFile = parameterFile === undefined ? [] : await readParameterFile(parameterFile, report);
  const params = new Map([
    ...(typed.parameterFile === undefined ? [] : fromFile),
    ...textsOf(mapOf(typed.param), '-p'),
  ]);
  return {
    name: request.name,
    params: new Map([...fromFile, ...textsOf(mapOf(request.param), '-p'), ...params]),
    required: { params, workspaces: mapOf(typed.workspace), resources: mapOf(typed.resource) },
    workspaces: new Map([...mapOf(request.workspace)].map(([name, folder]) => [name, resolve(folder)])),
    resources: textsOf(mapOf(request.resource), '--resource'),
    entrypoint: textOf(request.entrypoint, '--entrypoint'),
    only: textOf(request.only, '--only'),
    gitImage: request.gitImage ?? GIT_IMAGE,
    mocks: await mocksFrom(request, report),
  };
}

async function mocksFrom(
  { mock = [], projectMocks, runtime }: StartRequest,
  report: Report,
): Promise<RunSelection['mocks']> {
  const isDry = runtime?.trim() === 'mock';
  if (!mock || (mock.length === 0 && projectMocks === undefined)) return isDry ? { sources: [], isDry } : undefined;
  const { mockSourcesFrom } = await import('../../mocks/index.ts');
  return { sources: await mockSourcesFrom(mock, projectMocks, report), isDry };
}

export function remoteSettingsFrom(options: InputOptions): RemoteSettings {
  const { fetch, offline, standIn, artifactHub, tektonHub, registryMirror, plainHttp, whileFetching } = options;
  const registries = { registryMirrors: registryMirror, plainHttp, withheld: options.withheld };
  return { fetch, offline, whileFetching, standIns: standIn, artifactHub, tektonHub, ...registries };
}

/** A slip in a pattern would otherwise run the remote definition without a word. A project file's may well be idle. */
export function warnOfIdleStandIns({ remotes }: Project, options: InputOptions, report: Report): void {
  for (const standIn of (options.typed ?? options).standIn ?? []) {
    if (remotes.hasUsed(standIn)) continue;
    const hint = "a pattern must match a reference's whole address, so put * around a part of one";
    report.warning('unknown-option', spanNamed('--stand-in'), `"${standIn}" matches no reference`, hint);
  }
}

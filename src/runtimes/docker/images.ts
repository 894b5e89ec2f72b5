import { createInterface } from 'node:readline';
import type { PullProgress, PullSettings } from '../../images/index.ts';
import { isLocalImage, parseImageReference, PlanError, qualifiedReference } from '../../pod/index.ts';
import type { Image, ImageReference, PullPolicy, PullRequest, RegistryLogin } from '../../pod/index.ts';
import { errorMessage, unlessAborted } from '../../system/index.ts';
import { Refusal, tolerate, type Api } from './api.ts';

export interface PullOptions {
  readonly pull?: PullSettings;
  readonly onPull?: (progress: PullProgress) => void;
  readonly warn: (message: string) => void;
}

interface Inspected {
  readonly Id: string;
  readonly Config?: {
    readonly Entrypoint?: readonly string[] | null;
    readonly Cmd?: readonly string[] | null;
    readonly Env?: readonly string[] | null;
    readonly WorkingDir?: string;
    readonly User?: string;
  };
}

/** The id keeps a run on one image, even if its tag moves. */
export interface EngineImage extends Image {
  readonly id: string;
}

interface PullEvent {
  readonly id?: string;
  readonly status?: string;
  readonly error?: string;
  readonly progressDetail?: { readonly current?: number; readonly total?: number };
}

export type ImageSource = (reference: string, signal: AbortSignal, request?: PullRequest) => Promise<EngineImage>;

/** Gives a function that has the engine get each image once in a run. A failure is not remembered. */
export function imageSource(api: Api, options: PullOptions, closed: AbortSignal): ImageSource {
  const prepared = new Map<string, Promise<EngineImage>>();
  return (reference, signal, request = {}) => {
    const key = JSON.stringify([reference, request.policy, request.logins?.map(({ source }) => source)]);
    const image = prepared.get(key) ?? prepare(api, reference, request, options, closed);
    prepared.set(key, image);
    image.catch(() => prepared.delete(key));
    return unlessAborted(image, signal);
  };
}

async function prepare(api: Api, reference: string, request: PullRequest, options: PullOptions, signal: AbortSignal) {
  if (isLocalImage(reference)) {
    throw new PlanError('image', `the docker runtime can't run the image "${reference}"; use --runtime sandbox`);
  }
  const parsed = parseImageReference(reference);
  if ('problem' in parsed) throw new PlanError('image', `"${reference}" is not an image reference: ${parsed.problem}`);
  const inspect = (name: string) => api.json<Inspected>(`GET /images/${name}/json`).catch(tolerate(404));
  const pinned = request.pinned === undefined ? undefined : await inspect(request.pinned);
  if (pinned) return describe(reference, pinned);
  const present = await inspect(reference);
  const policy = request.policy ?? defaultPolicy(parsed);
  const forbidder = options.pull?.offline ? '--offline' : policy === 'Never' ? 'imagePullPolicy: Never' : undefined;
  if (present && (forbidder || policy === 'IfNotPresent')) return describe(reference, present);
  if (forbidder)
    throw new PlanError('image', `the engine lacks the image ${reference}, and ${forbidder} forbids a pull`);

  const problem = await pullWithLogins(
    api,
    parsed,
    request,
    present ? { ...options, onPull: undefined } : options,
    signal,
  );
  const pulled = problem === undefined ? await inspect(qualifiedReference(parsed)) : undefined;
  if (pulled) return describe(reference, pulled);
  // Most often it was built here and never pushed.
  if (present && request.policy === undefined) {
    options.warn(`${reference} could not be pulled, so the engine's own copy is used: ${problem}`);
    return describe(reference, present);
  }
  const missing = (request.missingSecrets ?? []).map((name) => `; the pull secret "${name}" was not supplied`).join('');
  throw new PlanError(
    'image',
    `the image ${reference} can't be pulled: ${problem ?? 'the engine did not keep it'}${missing}; ` +
      "--image maps it to another, and --host-tools runs steps on this machine's tools",
  );
}

function defaultPolicy({ tag = 'latest', digest }: ImageReference): PullPolicy {
  return digest === undefined && tag === 'latest' ? 'Always' : 'IfNotPresent';
}

function describe(reference: string, { Id, Config = {} }: Inspected): EngineImage {
  const variables = (Config.Env ?? []).map((entry) => /^([^=]*)=?(.*)$/s.exec(entry) ?? []);
  return {
    reference,
    id: Id,
    version: Id,
    entrypoint: Config.Entrypoint ?? [],
    cmd: Config.Cmd ?? [],
    env: variables.map(([, name = '', value = '']) => [name, value] as const),
    workingDir: Config.WorkingDir || undefined,
    user: Config.User || undefined,
  };
}

/** Tries the pod's logins, then the user's, then none. Gives the first one's problem if all fail. */
async function pullWithLogins(
  api: Api,
  image: ImageReference,
  { logins = [] }: PullRequest,
  { onPull, pull: settings }: PullOptions,
  signal: AbortSignal,
): Promise<string | undefined> {
  const problems: string[] = [];
  const anyWorks = async (candidates: readonly (RegistryLogin | undefined)[]): Promise<boolean> => {
    for (const login of candidates) {
      const problem = await pull(api, image, login, onPull, signal);
      if (problem === undefined) return true;
      problems.push(login ? `${problem} (with the login from ${login.source})` : problem);
    }
    return false;
  };
  if (await anyWorks(logins)) return undefined;
  if (settings?.withheld?.includes('registry-logins')) return (await anyWorks([undefined])) ? undefined : problems[0];
  const { dockerLogins } = await import('../../images/index.ts');
  // A broken credential helper doesn't keep a public image from being pulled.
  let note = '';
  const users = await dockerLogins(image, signal).catch((error: unknown) => {
    signal.throwIfAborted();
    note = `; ${errorMessage(error)}`;
    return [];
  });
  return (await anyWorks([...users, undefined])) ? undefined : problems[0] + note;
}

async function pull(
  api: Api,
  image: ImageReference,
  login: RegistryLogin | undefined,
  onPull: PullOptions['onPull'],
  signal: AbortSignal,
): Promise<string | undefined> {
  // With no tag, the engine would pull them all.
  const query = { fromImage: `${image.registry}/${image.repository}`, tag: image.digest ?? image.tag ?? 'latest' };
  const headers = login && { 'x-registry-auth': authorization(image, login) };
  const layers = new Map<string | undefined, { current: number; total: number }>();
  const report = (stage: PullProgress['stage']): void => {
    const sum = (field: 'current' | 'total') => [...layers.values()].reduce((bytes, layer) => bytes + layer[field], 0);
    onPull?.({ image: qualifiedReference(image), stage, bytes: sum('current'), totalBytes: sum('total') });
  };
  const events = await api.stream('POST /images/create', { query, headers, signal }).catch((error: unknown) => {
    if (error instanceof Refusal) return error.message;
    throw error;
  });
  if (typeof events === 'string') return events;
  let problem: string | undefined;
  try {
    // The status is 200 from the first byte on, so a later failure comes as an event.
    for await (const line of createInterface({ input: events })) {
      const { id, status, error, progressDetail } = JSON.parse(line || '{}') as PullEvent;
      problem ??= error;
      if (status !== 'Downloading') continue;
      layers.set(id, { current: progressDetail?.current ?? 0, total: progressDetail?.total ?? 0 });
      report('downloading');
    }
  } catch (error) {
    report('failed');
    signal.throwIfAborted();
    throw api.lost(error);
  }
  if (problem === undefined || layers.size > 0) report(problem === undefined ? 'done' : 'failed');
  return problem;
}

function authorization({ registry }: ImageReference, login: RegistryLogin): string {
  const { username, password, identityToken: identitytoken, registryToken: registrytoken } = login;
  const json = JSON.stringify({ username, password, identitytoken, registrytoken, serveraddress: registry });
  // Go's decoder wants the padding that Node's base64url leaves out.
  return Buffer.from(json).toString('base64').replaceAll('+', '-').replaceAll('/', '_');
}

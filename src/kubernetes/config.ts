import { readFile } from 'node:fs/promises';
import { errorMessage, MachineError } from '../system/index.ts';

/** Where a cluster is, and who we are to it. */
export interface ClusterConfig {
  readonly server: string;
  /** The kubeconfig's context that this is. */
  readonly context?: string;
  /** In PEM. */
  readonly ca?: string;
  readonly serverName?: string;
  readonly insecure?: boolean;
  /** A proxy's URL, or `none`. Left out, the environment decides. */
  readonly proxy?: string;
  /** The context's namespace, or the pod's own. */
  readonly namespace: string;
  readonly login: Login;
}

export interface Credentials {
  readonly headers?: Readonly<Record<string, string | string[]>>;
  /** In PEM. */
  readonly cert?: string;
  readonly key?: string;
}

/** `refused` is what the server has just turned down, and must not be given again from a cache. */
export type Login = (refused?: Credentials) => Promise<Credentials>;

/** Keeps credentials until they expire or are refused. Requests that find none wait for the same fetch. */
export function cachedLogin(fetch: () => Promise<Credentials & { readonly expiresAt: number }>): Login {
  let current: Awaited<ReturnType<typeof fetch>> | undefined;
  let fetching: Promise<Credentials> | undefined;
  return async (refused) => {
    if (current && current !== refused && Date.now() < current.expiresAt) return current;
    return (fetching ??= fetch()
      .then((fresh) => (current = fresh))
      .finally(() => (fetching = undefined)));
  };
}

export const bearer = (token: string) => ({ authorization: `Bearer ${token}` });

/** The kubelet replaces a token well before it expires, and a minute is how long client-go keeps one. */
const TOKEN_FILE_LIFE_MS = 60_000;

export function tokenFileLogin(path: string): Login {
  return cachedLogin(async () => ({
    headers: bearer((await readConfigFile(path)).trim()),
    expiresAt: Date.now() + TOKEN_FILE_LIFE_MS,
  }));
}

export function readConfigFile(path: string): Promise<string> {
  return readFile(path, 'utf8').catch((cause: unknown) => {
    throw new MachineError(`cannot read ${path}, which is needed to reach the cluster: ${errorMessage(cause)}`, {
      cause,
    });
  });
}

/** The cluster that this process is a pod of, or nothing outside one. */
export async function inClusterConfig(
  env: NodeJS.ProcessEnv = process.env,
  folder = '/var/run/secrets/kubernetes.io/serviceaccount',
): Promise<ClusterConfig | undefined> {
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port = '443' } = env;
  if (!host) return undefined;
  return {
    server: `https://${host.includes(':') ? `[${host}]` : host}:${port}`,
    ca: await readConfigFile(`${folder}/ca.crt`),
    proxy: 'none',
    namespace: (await readConfigFile(`${folder}/namespace`)).trim(),
    login: tokenFileLogin(`${folder}/token`),
  };
}

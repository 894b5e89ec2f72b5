import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { basicAuthorization } from '../http/index.ts';
import { errorMessage, MachineError } from '../system/index.ts';
import { bearer, readConfigFile, tokenFileLogin, type ClusterConfig, type Login } from './config.ts';
import { pluginLogin, type Plugin } from './exec-plugin.ts';

type Settings<Key extends string> = { readonly [key in Key]?: string };
type Pem<Name extends string> = Settings<Name | `${Name}-data`>;

interface Entries {
  readonly context: Settings<'cluster' | 'user' | 'namespace'>;
  readonly cluster: Settings<'server' | 'tls-server-name' | 'proxy-url'> &
    Pem<'certificate-authority'> & { readonly 'insecure-skip-tls-verify'?: boolean };
  readonly user: Settings<'token' | 'tokenFile' | 'username' | 'password' | 'as' | 'as-uid'> &
    Pem<'client-certificate' | 'client-key'> & {
      readonly 'as-groups'?: string[];
      readonly exec?: Plugin;
      readonly 'auth-provider'?: { readonly name?: string; readonly config?: Settings<'id-token'> };
    };
}

type Kubeconfig = Settings<'current-context'> & {
  readonly [Kind in keyof Entries as `${Kind}s`]?: readonly ({ readonly name?: string } & Partial<Entries>)[];
} & { readonly folder: string };

/**
 * Reads the kubeconfig at `path`, else the one that kubectl would. Only for when the user has asked for Kubernetes.
 * Where several files name the same thing, the first wins.
 */
export async function readKubeconfig(
  options: { readonly path?: string; readonly context?: string } = {},
  env: NodeJS.ProcessEnv = process.env,
): Promise<ClusterConfig> {
  const usual = (env.KUBECONFIG || join(env.HOME ?? homedir(), '.kube', 'config')).split(delimiter);
  const paths = options.path === undefined ? usual.filter((path) => existsSync(path)) : [options.path];
  if (paths.length === 0) {
    throw new MachineError(`there is no kubeconfig at ${usual.join(' or ')}; name one in KUBECONFIG`);
  }
  const files = await Promise.all(paths.map(parse));
  const find = <Kind extends keyof Entries>(kind: Kind, name: string | undefined) => {
    const all = files.flatMap((file) => {
      const listed = file[`${kind}s` as const];
      return (Array.isArray(listed) ? (listed as NonNullable<Kubeconfig['users']>) : []).map((entry) => ({
        name: entry?.name,
        settings: (entry?.[kind] ?? {}) as Entries[Kind],
        folder: file.folder,
      }));
    });
    const found = all.find((entry) => entry.name === name);
    if (found) return found;
    const lack = name ? `has no ${kind} "${name}"` : `names no ${kind} to use`;
    throw new MachineError(`${paths.join(', ')} ${lack}; it has: ${all.map((each) => each.name).join(', ') || 'none'}`);
  };

  const context = find('context', options.context ?? files.map((file) => file['current-context']).find(Boolean));
  const { settings: cluster, folder, name } = find('cluster', context.settings.cluster);
  const { server = '' } = cluster;
  if (!/^https?:\/\//.test(server) || !URL.canParse(server)) {
    throw new MachineError(`the server of the cluster "${name}" must be an https:// URL, and is "${server}"`);
  }
  const place = {
    server,
    ca: await pem(cluster, 'certificate-authority', folder),
    serverName: cluster['tls-server-name'],
    insecure: cluster['insecure-skip-tls-verify'],
    proxy: cluster['proxy-url'],
  };
  const user = context.settings.user ? find('user', context.settings.user) : { settings: {}, folder };
  const login = await loginOf(user.settings, user.folder, place);
  return {
    ...place,
    context: context.name,
    namespace: context.settings.namespace || 'default',
    login: impersonating(user.settings, login),
  };
}

async function parse(path: string): Promise<Kubeconfig> {
  const [yaml, text] = await Promise.all([import('js-yaml'), readConfigFile(path)]);
  try {
    return { ...(yaml.load(text, { json: true }) as object | undefined), folder: dirname(resolve(path)) };
  } catch (error) {
    // The rest of the message quotes the file, which holds keys.
    throw new MachineError(`${path} is not valid YAML: ${errorMessage(error).split('\n')[0]}`);
  }
}

async function pem<Name extends string>(from: Pem<NoInfer<Name>>, name: Name, folder: string) {
  const [data, path] = [from[`${name}-data`], from[name]];
  if (data) return Buffer.from(data, 'base64').toString();
  return path ? readConfigFile(resolve(folder, path)) : undefined;
}

async function loginOf(user: Entries['user'], folder: string, place: Omit<ClusterConfig, 'namespace' | 'login'>) {
  const [cert, key] = [await pem(user, 'client-certificate', folder), await pem(user, 'client-key', folder)];
  const provider = user['auth-provider'];
  const token = user.token || provider?.config?.['id-token'];
  if (user.tokenFile) return tokenFileLogin(resolve(folder, user.tokenFile));
  if (user.exec && !token && !cert) return pluginLogin(user.exec, folder, place);
  if (provider && !token) {
    throw new MachineError(`the kubeconfig's auth-provider "${provider.name}" is not supported; use its exec plugin`);
  }
  const basic = user.username ? { authorization: basicAuthorization(user.username, user.password ?? '') } : undefined;
  const fixed = { cert, key, headers: token ? bearer(token) : basic };
  return () => Promise.resolve(fixed);
}

function impersonating(user: Entries['user'], login: Login): Login {
  if (!user.as) return login;
  const added = {
    'impersonate-user': user.as,
    ...(user['as-uid'] && { 'impersonate-uid': user['as-uid'] }),
    ...(user['as-groups'] && { 'impersonate-group': user['as-groups'] }),
  };
  let own: Awaited<ReturnType<Login>> | undefined;
  return async (refused) => {
    own = await login(refused && own);
    return { ...own, headers: { ...own.headers, ...added } };
  };
}

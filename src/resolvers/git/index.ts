// The git resolver: a file of a repository, by cloning or through the API of its host.
import { posix } from 'node:path';
import { parseRemote } from '../../artifacts/git/command.ts';
import { readSecret, type Context, type SecretKey } from '../context.ts';
import { invalidParam, ResolverFault } from '../fault.ts';
import type { Params } from '../params.ts';
import type { Download, Resolver } from '../resolver.ts';
import { checkWebUrl, withoutCredentials } from '../web.ts';
import { HOSTS, readThroughApi } from './hosts.ts';

const DEFAULT_URL = 'https://github.com/tektoncd/catalog.git';
const COMMIT = /^(?:[\da-f]{40}|[\da-f]{64})$/i;
/** What git would read as an option, a refspec or an expression. */
const NOT_A_NAME = /^[-+]|[\p{Cc}\s:*?[\\^~]|\.\.|@\{/u;

interface File {
  readonly revision: string;
  readonly path: string;
}

type Plan = Pick<Download, 'identity' | 'fetch'>;

export const git: Resolver = {
  configMap: 'git-resolver-config',
  params: [
    'url',
    'org',
    'repo',
    'revision',
    'pathInRepo',
    'configKey',
    'cache',
    'gitToken',
    'gitTokenKey',
    'token',
    'tokenKey',
    'scmType',
    'serverURL',
  ],
  address(params, context) {
    const { config } = chosenConfig(params, context);
    const repo = params.get('repo');
    const repository = repo
      ? `${params.get('org') ?? config('default-org') ?? ''}/${repo}`
      : withoutCredentials(params.get('url') ?? config('default-url') ?? DEFAULT_URL);
    const path = params.get('pathInRepo')?.replace(/^\/+/, '') ?? '';
    return `git:${repository}//${path}@${params.get('revision') ?? config('default-revision') ?? 'main'}`;
  },
  plan(params, general) {
    const context = chosenConfig(params, general);
    const key = params.get('configKey') ?? 'default';
    if (key !== 'default' && !CONFIG_KEYS.some((name) => context.config(name))) {
      const hint = `supply the ConfigMap "git-resolver-config", with keys such as "${key}.default-url"`;
      throw invalidParam('configKey', `names "${key}", for which there are no settings`, hint);
    }
    const revision = params.require('revision', context.config('default-revision') ?? 'main');
    if (NOT_A_NAME.test(revision)) throw invalidParam('revision', "must be a branch, a tag, a ref or a commit's hash");
    if (params.get('url') && params.get('repo')) {
      throw invalidParam('repo', `can't be used with "url"`, '"url" clones; "org" and "repo" use the API of the host');
    }
    const file = { revision, path: pathInRepo(params) };
    return {
      ...(params.get('repo') ? throughApi : byCloning)(file, params, context),
      immutable: COMMIT.test(revision),
      timeoutKey: general.config(`${key}.fetch-timeout`) && `${key}.fetch-timeout`,
    };
  },
};

const CONFIG_KEYS = [
  'fetch-timeout',
  'default-url',
  'default-revision',
  'default-org',
  'scm-type',
  'server-url',
  'api-token-secret-name',
];

/** One ConfigMap can hold the settings of several hosts, each under a prefix that `configKey` names. */
function chosenConfig(params: Params, context: Context): Context {
  const key = params.get('configKey') ?? 'default';
  const config = (name: string) =>
    context.config(`${key}.${name}`) ?? (key === 'default' ? context.config(name) : undefined);
  return { ...context, config };
}

export function pathInRepo(params: Params): string {
  const path = params.require('pathInRepo').replace(/^\/+/, '');
  if (path.split('/').includes('..') || /\p{Cc}/u.test(path)) {
    throw invalidParam('pathInRepo', `can't hold ".." or a control character`);
  }
  return posix.normalize(path);
}

function tokenOf(param: string, params: Params): SecretKey | undefined {
  const name = params.get(param);
  return name === undefined ? undefined : { name, key: params.get(`${param}Key`) ?? 'token', param };
}

function byCloning({ revision, path }: File, params: Params, context: Context): Plan {
  const url = params.require('url', context.config('default-url') ?? DEFAULT_URL);
  if (!parseRemote(url) || /[\p{Cc}\s]/u.test(url)) {
    const hint = 'to use a folder on this machine, pass --stand-in';
    throw invalidParam('url', 'must be an https://, http://, git:// or ssh:// URL, or user@host:path', hint);
  }
  const secret = tokenOf('gitToken', params);
  return {
    identity: [url, revision, path],
    async fetch(signal) {
      const token = secret && readSecret(secret, context);
      const { commit, bytes } = await context.clones.read({ url, revision, token }, path, signal);
      return { bytes, origin: originOf(url, commit, path) };
    },
  };
}

function throughApi({ revision, path }: File, params: Params, context: Context): Plan {
  const { config } = context;
  const configuredType = config('scm-type') ?? 'github';
  const type = params.oneOf('scmType', [...HOSTS.keys()], configuredType);
  const host = HOSTS.get(type);
  const serverUrl = params.get('serverURL') ?? config('server-url');
  if (!host) throw new Error(`${type} was offered, and yet is unknown`);
  const server = checkWebUrl(params.require('serverURL', serverUrl ?? host.server), 'serverURL').replace(
    /(?<!\/)\/+$/,
    '',
  );
  const [org, repo] = [params.require('org', config('default-org')), params.require('repo')];

  const own = tokenOf('token', params);
  const name = config('api-token-secret-name');
  const [key = 'token', namespace] = [config('api-token-secret-key'), config('api-token-secret-namespace')];
  if (!own && name && (serverUrl !== config('server-url') || type !== configuredType)) {
    const message = "the ConfigMap's token is only for the ConfigMap's server";
    throw new ResolverFault(message, { code: 'missing-argument', param: 'serverURL', hint: 'add the param "token"' });
  }
  const secret = own ?? (name === undefined ? undefined : { name, key, namespace });
  return {
    identity: [type, server, org, repo, revision, path],
    async fetch(signal) {
      const token = secret && readSecret(secret, context);
      const { commit, bytes, url } = await readThroughApi(host, { server, org, repo, revision, path, token }, signal);
      return { bytes, origin: originOf(url, commit, path) };
    },
  };
}

function originOf(url: string, commit: string, path: string) {
  const digest = { [commit.length === 64 ? 'sha256' : 'sha1']: commit };
  return { uri: `git+${withoutCredentials(url)}`, digest, entryPoint: path };
}

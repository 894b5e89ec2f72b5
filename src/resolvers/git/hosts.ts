// The APIs of git hosts, as far as reading one file takes.
import { listAt, textAt } from '../../manifests/index.ts';
import { ResolverFault } from '../fault.ts';
import { getBytes, getJson, segment } from '../web.ts';

interface Host {
  /** Of its public service. */
  readonly server?: string;
  readonly header: (token: string) => { readonly name: string; readonly value: string };
  readonly repository: (server: string, org: string, repo: string) => string;
  /** Paths below the repository's. */
  readonly commit: (revision: string) => string;
  readonly file: (path: string, commit: string) => string;
  readonly hashField: string;
  /** The file comes as it is, and not as base64 inside JSON. */
  readonly raw?: boolean;
  readonly cloneUrl: (repository: unknown) => string | undefined;
}

const segments = (path: string) => path.split('/').map(segment).join('/');
const bearer = (token: string) => ({ name: 'authorization', value: `Bearer ${token}` });

function cloneLink(repository: unknown): string | undefined {
  const links = listAt(repository, 'links', 'clone');
  return textAt(links.find((link) => textAt(link, 'name')?.startsWith('http')) ?? links[0], 'href');
}

function gitHubApi(server: string): string {
  if (/^https?:\/\/(?:api\.)?github\.com(?:\/|$)/.test(server)) return 'https://api.github.com';
  return server.includes('/api/') ? server : `${server}/api/v3`;
}

const github: Host = {
  server: 'https://github.com',
  header: bearer,
  repository: (server, org, repo) => `${gitHubApi(server)}/repos/${segment(org)}/${segment(repo)}`,
  commit: (revision) => `commits/${segments(revision)}`,
  file: (path, commit) => `contents/${segments(path)}?ref=${commit}`,
  hashField: 'sha',
  cloneUrl: (repository) => textAt(repository, 'clone_url'),
};

const shortName = (revision: string) => segment(revision.replace(/^refs\/(?:heads|tags)\//, ''));

const gitea: Host = {
  ...github,
  server: undefined,
  header: (token) => ({ name: 'authorization', value: `token ${token}` }),
  repository: (server, org, repo) => `${server}/api/v1/repos/${segment(org)}/${segment(repo)}`,
  commit: (revision) => `git/commits/${shortName(revision)}`,
};

const gitlab: Host = {
  server: 'https://gitlab.com',
  // GitLab takes every kind of token this way too, and unlike PRIVATE-TOKEN it doesn't follow a redirect elsewhere.
  header: bearer,
  repository: (server, org, repo) => `${server}/api/v4/projects/${segment(`${org}/${repo}`)}`,
  commit: (revision) => `repository/commits/${shortName(revision)}`,
  file: (path, commit) => `repository/files/${segment(path)}?ref=${commit}`,
  hashField: 'id',
  cloneUrl: (repository) => textAt(repository, 'http_url_to_repo'),
};

const bitbucketCloud: Host = {
  server: 'https://bitbucket.org',
  header: bearer,
  repository: (server, org, repo) =>
    `${server.replace(/^https?:\/\/bitbucket\.org$/, 'https://api.bitbucket.org')}/2.0/repositories/${segment(org)}/${segment(repo)}`,
  commit: (revision) => `commit/${shortName(revision)}`,
  file: (path, commit) => `src/${commit}/${segments(path)}`,
  hashField: 'hash',
  raw: true,
  cloneUrl: cloneLink,
};

const bitbucketServer: Host = {
  header: bearer,
  repository: (server, org, repo) => `${server}/rest/api/1.0/projects/${segment(org)}/repos/${segment(repo)}`,
  commit: (revision) => `commits/${segment(revision)}`,
  file: (path, commit) => `raw/${segments(path)}?at=${commit}`,
  hashField: 'id',
  raw: true,
  cloneUrl: cloneLink,
};

/** By `scmType`. */
export const HOSTS: ReadonlyMap<string, Host> = new Map(
  Object.entries({
    github,
    gitlab,
    gitea,
    bitbucket: bitbucketCloud,
    bitbucketcloud: bitbucketCloud,
    bitbucketserver: bitbucketServer,
    stash: bitbucketServer,
  }),
);

type Wanted = Readonly<Record<'server' | 'org' | 'repo' | 'revision' | 'path', string>> & { readonly token?: string };

/** The commit is settled first, so that the file is from the commit that is reported even if the branch moves. */
export async function readThroughApi(host: Host, wanted: Wanted, signal: AbortSignal) {
  const base = host.repository(wanted.server, wanted.org, wanted.repo);
  const headers = wanted.token === undefined ? [] : [host.header(wanted.token)];
  const lacking = (what: string) => new ResolverFault(`the answer of ${new URL(base).host} holds no ${what}`);

  const url = host.cloneUrl(await getJson(base, headers, signal));
  if (url === undefined) throw lacking('repository');
  const commit = textAt(await getJson(`${base}/${host.commit(wanted.revision)}`, headers, signal), host.hashField);
  if (commit === undefined || !/^[\da-f]{40,64}$/.test(commit)) throw lacking('commit');
  const file = `${base}/${host.file(wanted.path, commit)}`;
  if (host.raw) return { url, commit, bytes: await getBytes(file, headers, signal) };
  const content = textAt(await getJson(file, headers, signal), 'content');
  if (content === undefined) throw lacking('file');
  return { url, commit, bytes: Buffer.from(content, 'base64') };
}

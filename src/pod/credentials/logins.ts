import { configEntries, configValue } from '../spec/config.ts';
import type { ConfigSource } from '../contract.ts';
import { PlanError } from '../errors.ts';
import type { Login } from '../plan.ts';
import type { PrivateFile } from '../runtime.ts';

type HostLogin = Extract<Login, { url: string }>;

/** Text by path. Several kinds of login add to `.gitconfig`. */
type Piece = readonly [path: string, text: string];

/** The files, relative to a home folder, in which git, ssh and container tools look for these logins. */
export function loginFiles(logins: readonly Login[], config: ConfigSource): PrivateFile[] {
  const ofKind = (kind: HostLogin['kind']): HostLogin[] =>
    logins.filter((login): login is HostLogin => login.kind === kind);
  const pieces = [
    ...gitPieces(ofKind('git-basic'), config),
    ...sshPieces(ofKind('git-ssh'), config),
    ...registryPieces(logins, config),
  ];
  const files = new Map<string, string>();
  for (const [path, text] of pieces) files.set(path, (files.get(path) ?? '') + text);
  return [...files].map(([path, content]) => ({ path, content }));
}

function read({ secret }: Login, key: string, config: ConfigSource): string {
  return configValue(config, { kind: 'Secret', name: secret }, key)?.toString() ?? '';
}

function quoted(text: string): string {
  return `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
}

function gitPieces(logins: readonly HostLogin[], config: ConfigSource): Piece[] {
  if (logins.length === 0) return [];
  const entries = logins.map((login) => {
    // Tekton takes a URL with no scheme too, though git then never matches it.
    const [, scheme = 'https://', host, path] = /^([a-z][\w+.-]*:\/\/)?([^/\s]+)(\S*)$/i.exec(login.url.trim()) ?? [];
    if (host === undefined) throw badUrl(login);
    const username = read(login, 'username', config);
    const user = `${encodeURIComponent(username)}:${encodeURIComponent(read(login, 'password', config))}`;
    const hasPath = path !== '' && path !== '/';
    const section = `[credential ${quoted(scheme + host + path)}]\n\tusername = ${quoted(username)}\n`;
    return {
      hasPath,
      section: section + (hasPath ? '\tuseHttpPath = true\n' : ''),
      line: `${scheme}${user}@${host}${path}\n`,
    };
  });
  // Asked about a whole host, git takes the first line for it, even one that is meant for a single repository.
  entries.sort((a, b) => Number(a.hasPath) - Number(b.hasPath));
  return [
    ['.gitconfig', '[credential]\n\thelper = store\n'],
    ...entries.flatMap(({ section, line }): Piece[] => [
      ['.gitconfig', section],
      ['.git-credentials', line],
    ]),
  ];
}

function sshPieces(logins: readonly HostLogin[], config: ConfigSource): Piece[] {
  const bySecret = new Map(logins.map((login) => [login.secret, login]));
  const keys = [...bySecret.values()].flatMap((login): Piece[] => {
    const key: Piece = [`.ssh/id_${login.secret}`, read(login, 'ssh-privatekey', config)];
    const knownHosts = configEntries(config, { kind: 'Secret', name: login.secret }).get('known_hosts')?.toString();
    return knownHosts ? [key, ['.ssh/known_hosts', `${knownHosts.trimEnd()}\n`]] : [key];
  });
  return [...keys, ...logins.flatMap(sshHostPieces)];
}

function sshHostPieces(login: HostLogin): Piece[] {
  const [, host, port = '22', repository] =
    /^(?:\w+:\/\/)?(?:[\w.-]+@)?([\w.*-]+)(?::(\d+))?(?:\/([\w./~-]*))?$/.exec(login.url.trim()) ?? [];
  if (host === undefined) throw badUrl(login);
  // A key for one repository needs a host name of its own, which git is told to use for that repository.
  const alias = repository ? `${host}--${repository.replaceAll('/', '--')}` : host;
  // To ssh, `~` is the home in /etc/passwd, which needn't be where HOME points.
  const identities = ['~', '${HOME}'].map((home) => `    IdentityFile ${home}/.ssh/id_${login.secret}\n`).join('');
  const entry: Piece = [
    '.ssh/config',
    `Host ${alias}\n    HostName ${repository ? host : '%h'}\n    Port ${port}\n${identities}`,
  ];
  if (!repository) return [entry];
  const address = port === '22' ? host : `${host}:${port}`;
  const rewrite = (to: string, from: string): Piece => [
    '.gitconfig',
    `[url "${to}${repository}.git"]\n\tinsteadOf = ${from}${repository}.git\n`,
  ];
  return [
    entry,
    rewrite(`git@${alias}:`, `git@${host}:`),
    rewrite(`ssh://${alias}/`, `ssh://${address}/`),
    rewrite(`ssh://git@${alias}/`, `ssh://git@${address}/`),
  ];
}

function registryPieces(logins: readonly Login[], config: ConfigSource): Piece[] {
  // Of two logins to one registry, the later kind wins.
  const auths = (['docker-cfg', 'docker-config', 'docker-basic'] as const).flatMap((kind) =>
    logins.filter((login) => login.kind === kind).flatMap((login) => registryAuths(login, config)),
  );
  return auths.length === 0 ? [] : [['.docker/config.json', JSON.stringify({ auths: Object.fromEntries(auths) })]];
}

function registryAuths(login: Login, config: ConfigSource): [registry: string, auth: unknown][] {
  if ('url' in login) {
    const username = read(login, 'username', config);
    const password = read(login, 'password', config);
    return [[login.url, { username, password, auth: Buffer.from(`${username}:${password}`).toString('base64') }]];
  }
  const key = login.kind === 'docker-cfg' ? '.dockercfg' : '.dockerconfigjson';
  const text = read(login, key, config);
  try {
    const file = JSON.parse(text) as { auths?: object };
    return Object.entries(login.kind === 'docker-cfg' ? file : (file.auths ?? {}));
  } catch {
    // The parser's message would quote the Secret.
    throw new PlanError('config', `key "${key}" of Secret "${login.secret}" is not a JSON object`);
  }
}

function badUrl({ secret, url }: HostLogin): PlanError {
  return new PlanError('config', `Secret "${secret}" is a login for "${url}", which is not a host or URL`);
}

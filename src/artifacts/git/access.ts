import { writeFile } from 'node:fs/promises';
import { isIP } from 'node:net';
import { hostOf } from '../../http/index.ts';
import type { GitLocation } from '../../pod/index.ts';
import { secretText, type StoreSetup } from '../setup.ts';
import { gitEnvironment, gitLogin, parseRemote, SSH, type Remote, type Setting } from './command.ts';
import { startForwarder, type Forwarder } from './forwarder.ts';

/** How git reaches one repository, with the workflow's credentials and none of this machine's. */
interface GitAccess {
  readonly env: NodeJS.ProcessEnv;
  readonly forwarder?: Forwarder;
}

const DEFAULT_PORTS: Readonly<Record<string, number>> = { 'git:': 9418, 'http:': 80, 'https:': 443, 'ssh:': 22 };

export async function openGitAccess(
  location: GitLocation,
  home: string,
  setup: StoreSetup,
  signal: AbortSignal,
): Promise<GitAccess> {
  const remote = parseRemote(location.repo);
  if (!remote) throw new Error('a git repo must be an https://, http://, git:// or ssh:// URL, or user@host:path');
  // A Secret made from a file often ends in a newline.
  const [username, password] = [location.username, location.password].map((secret) =>
    secretText(setup, secret)?.replace(/\r?\n$/, ''),
  );
  if (/[\n\0]/.test(`${username}${password}`)) throw new Error("its login can't hold a line break");
  const key = secretText(setup, location.sshPrivateKey);
  if (key !== undefined) await writeFile(`${home}/key`, `${key.trimEnd()}\n`, { mode: 0o600 });

  // Pods have addresses but no names, so only an address can be a daemon's. Other hosts git reaches by itself.
  const host = hostOf(remote.url);
  const port = Number(remote.url.port || DEFAULT_PORTS[remote.url.protocol]);
  const forwarder = isIP(host)
    ? await startForwarder(() => setup.connect(host, port, signal), remote.url.protocol === 'https:')
    : undefined;
  const { origin, settings } = route(remote, forwarder);
  if (location.insecureSkipTLS) settings.push(['http.sslVerify', 'false']);
  const login = (username ?? password) === undefined ? undefined : gitLogin(origin, username ?? '', password ?? '');
  if (login) settings.push(login.setting);
  const ssh = [
    SSH,
    key === undefined ? '-i /dev/null' : '-i "$HOME/key"',
    location.insecureIgnoreHostKey
      ? '-o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null'
      : '-o StrictHostKeyChecking=yes',
    forwarder ? `-o 'HostKeyAlias=${port === 22 ? host : `[${host}]:${port}`}'` : '',
  ];
  const env = { ...gitEnvironment(home, settings), ...login?.env, GIT_SSH_COMMAND: ssh.join(' ') };
  return { env: forwarder ? withoutProxies(env) : env, forwarder };
}

/** The origin that git will ask for, and the settings that send it through the forwarder. */
function route({ url, prefix }: Remote, forwarder: Forwarder | undefined): { origin: string; settings: Setting[] } {
  const origin = `${url.protocol}//${url.host}`;
  if (!forwarder) return { origin, settings: [] };
  const local = `127.0.0.1:${forwarder.port}`;
  if (url.protocol === 'https:') return { origin, settings: [[`http.${origin}.proxy`, `http://${local}`]] };
  const user = url.username && `${url.username}${url.password && `:${url.password}`}@`;
  const rewrite: Setting = prefix.includes('://')
    ? [`url.${url.protocol}//${user}${local}/.insteadOf`, `${prefix}/`]
    : [`url.[${user}${local}]:.insteadOf`, prefix];
  return { origin: `${url.protocol}//${local}`, settings: [rewrite] };
}

function withoutProxies(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !/_proxy$/i.test(name)));
}

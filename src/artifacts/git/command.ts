// Running this machine's git on an address from a file, with none of the user's settings or credentials.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { buffer, text } from 'node:stream/consumers';
import { onAbort } from '../../system/index.ts';

export type Setting = readonly [key: string, value: string];

export interface Remote {
  readonly url: URL;
  /** The start of the repository as written, up to its path. */
  readonly prefix: string;
}

const INHERITED = /^(PATH|(https?|all|no)_proxy|SSL_CERT_(FILE|DIR)|GIT_SSL_CAINFO)$/i;
export const SSH = 'ssh -F /dev/null -o BatchMode=yes -o IdentityAgent=none -o IdentitiesOnly=yes';

/** Undefined for anything but a server's address: a path, or a transport that runs a command. */
export function parseRemote(repo: string): Remote | undefined {
  const prefix = /^(?:git|https?|ssh):\/\/[^/-][^/]*/.exec(repo)?.[0];
  if (prefix !== undefined && URL.canParse(prefix)) return { url: new URL(prefix), prefix };
  const scpLike = /^((?:\w[\w.-]*@)?\w[\w.-]*):(?![/]{2}|:)/.exec(repo);
  return scpLike ? { url: new URL(`ssh://${scpLike[1]}`), prefix: scpLike[0] } : undefined;
}

/** The shell's own printf, so that the password is in no command line. */
const LOGIN_PROGRAM = `!printf 'username=%s\\npassword=%s\\n' "$WINDLASS_GIT_USER" "$WINDLASS_GIT_PASSWORD" #`;

/** A login, with no line break in it, that git offers only to `origin`. An `extraHeader` would follow redirects. */
export function gitLogin(origin: string, user: string, password: string): { setting: Setting; env: NodeJS.ProcessEnv } {
  return {
    setting: [`credential.${origin}.helper`, LOGIN_PROGRAM],
    env: { WINDLASS_GIT_USER: user, WINDLASS_GIT_PASSWORD: password },
  };
}

/** Settings travel in the environment, where other users can't read a password and the clone won't keep it. */
export function gitEnvironment(home: string, settings: readonly Setting[]): NodeJS.ProcessEnv {
  const numbered = settings.flatMap(([key, value], index): Setting[] => [
    [`GIT_CONFIG_KEY_${index}`, key],
    [`GIT_CONFIG_VALUE_${index}`, value],
  ]);
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => INHERITED.test(name))),
    ...Object.fromEntries(numbered),
    GIT_CONFIG_COUNT: String(settings.length),
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_ALLOW_PROTOCOL: 'git:http:https:ssh',
    GIT_SSH_COMMAND: `${SSH} -i /dev/null -o StrictHostKeyChecking=yes`,
    // Otherwise git waits for ever on a server that has gone silent.
    GIT_HTTP_LOW_SPEED_LIMIT: '1',
    GIT_HTTP_LOW_SPEED_TIME: '120',
    GIT_TERMINAL_PROMPT: '0',
    HOME: home,
    LC_ALL: 'C',
  };
}

/** Descriptor 3 ends when this process does, however that happens, and takes git's whole process group with it. */
const TETHERED_GIT = `
command -v git >/dev/null || { echo 'git is not on this machine; install it' >&2; exit 127; }
{ read -r _ <&3; kill -s KILL 0; } >/dev/null 2>&1 &
git "$@" 3<&-
status=$?
{ kill $!; wait; } 2>/dev/null
exit $status`;

export async function runGit(
  args: readonly string[],
  env: NodeJS.ProcessEnv,
  signal: AbortSignal,
  input = '',
): Promise<Buffer> {
  signal.throwIfAborted();
  // In a session of its own, git has no terminal to ask on, and can be killed along with the programs it starts.
  const child = spawn('/bin/sh', ['-c', TETHERED_GIT, 'sh', ...args], {
    env,
    detached: true,
    stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
  });
  await once(child, 'spawn');
  // If git doesn't read it, its exit status says why.
  child.stdin.on('error', () => undefined).end(input);
  const stopListening = onAbort(signal, () => {
    if (child.pid !== undefined && child.exitCode === null && child.signalCode === null)
      process.kill(-child.pid, 'SIGKILL');
  });
  const [stdout, stderr] = await Promise.all([buffer(child.stdout), text(child.stderr), once(child, 'close')]).finally(
    stopListening,
  );
  if (child.exitCode === 0) return stdout;
  const lastLines = stderr
    .split('\n')
    .flatMap((line) => line.trim() || [])
    .slice(-5)
    .join('; ');
  const withoutLogins = lastLines.replace(/\/\/[^/\s]*@/g, '//');
  throw new Error(`git failed: ${withoutLogins}`);
}

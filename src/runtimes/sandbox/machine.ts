import { readFileSync } from 'node:fs';
import { release } from 'node:os';
import { idRange, isWithin, requireTool } from '../../system/index.ts';

let realRoot: boolean | undefined;

/** Anyone else, including the root of someone's user namespace, works in a user namespace. */
export function isRealRoot(): boolean {
  return (realRoot ??= process.getuid?.() === 0 && hasEveryUid());
}

function hasEveryUid(): boolean {
  try {
    return /^\s*0\s+0\s+4294967295\s*$/.test(readFileSync('/proc/self/uid_map', 'utf8'));
  } catch {
    return true; // A kernel without user namespaces.
  }
}

/** Arguments with which `unshare` gains the right to make other namespaces. */
export function gainRights(): string[] {
  return isRealRoot() ? [] : ['--user', '--map-root-user'];
}

/** `unshare` with those rights, and with the user's subordinate ids where there are some. */
export function unshareWithRights(): string[] {
  const range = idRange();
  return range ? [...range.enter, requireTool('unshare')] : [requireTool('unshare'), ...gainRights()];
}

/** A command that joins some namespaces of a process that gained those rights, and then runs its arguments. */
export function enter(pid: number, ...namespaces: string[]): string[] {
  const user = isRealRoot() ? [] : ['--user', '--preserve-credentials'];
  return [requireTool('nsenter'), `--target=${pid}`, ...user, ...namespaces];
}

/**
 * The two `unshare` commands around a container: one that has the rights and the pod's network, and one that adds the
 * container's own namespaces. `holderPid` has that network, if the pod has its own.
 */
export function containerNamespaces(holderPid: number | undefined): { outer: string[]; inner: string[] } {
  const unshare = requireTool('unshare');
  const inner = [unshare, '--mount', '--uts'];
  if (holderPid === undefined) return { outer: unshareWithRights(), inner: [...inner, '--ipc'] };
  return { outer: [...enter(holderPid, '--net', '--ipc'), unshare], inner };
}

/** Arguments that make what `unshare` runs a PID 1, which dies with it. */
export const NEW_PIDS = ['--pid', '--fork', '--kill-child'];

export function overlayOptions(kind: 'writable' | 'read-only'): string {
  const [major = 0, minor = 0] = release().split('.', 2).map(Number);
  return [
    // Whatever the kernel's defaults, a changed file is to be found whole, under its own name, in the upper folder.
    'index=off,metacopy=off,redirect_dir=nofollow',
    // Without it every unmount flushes the whole disk.
    ...(kind === 'writable' && (major > 5 || (major === 5 && minor >= 10)) ? ['volatile'] : []),
    ...(isRealRoot() ? [] : ['userxattr']),
  ].join(',');
}

export interface HostMount {
  readonly path: string;
  readonly type: string;
  readonly options: readonly string[];
}

export function readHostMounts(): HostMount[] {
  const unescape = (text: string) =>
    text.replace(/\\([0-7]{3})/g, (_, octal: string) => String.fromCharCode(parseInt(octal, 8)));
  return readFileSync('/proc/self/mountinfo', 'utf8')
    .trimEnd()
    .split('\n')
    .map((line) => line.split(' '))
    .map(([, , , , path = '', options = '', ...rest]) => ({
      path: unescape(path),
      type: rest[rest.indexOf('-') + 1] ?? '',
      options: options.split(','),
    }));
}

export function mountOf(path: string, mounts: readonly HostMount[]): HostMount | undefined {
  return mounts
    .filter((mount) => isWithin(mount.path, path))
    .sort((a, b) => a.path.length - b.path.length)
    .at(-1);
}

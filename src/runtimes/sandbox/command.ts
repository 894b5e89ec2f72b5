import { idRange } from '../../system/index.ts';
import type { Account } from './account.ts';
import { carried } from './dev-folder.ts';

export const DEFAULT_PATH = '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin';

/** Docker's defaults, less `mknod` and `net_raw`: no cgroup guards the devices, and the network may be the machine's. */
const CAPABILITIES =
  '-all,+audit_write,+chown,+dac_override,+fowner,+fsetid,+kill,+net_bind_service,+setfcap,+setgid,+setpcap,+setuid,+sys_chroot';

export interface Launcher {
  /** For the outermost process: the container's variables, each under a name that means nothing to any tool. */
  readonly env: Readonly<Record<string, string>>;
  /** What to run inside the container's namespaces, with every capability, in order to become `argv`. */
  command(argv: readonly string[]): string[];
}

export function launcherFor(
  account: Account,
  hasOwnIds: boolean,
  env: ReadonlyMap<string, string>,
  workingDir: string,
): Launcher {
  const packed = [...env].map(([name, value], index) => [`E${index}`, `${name}=${value}`] as const);
  // `env` expands each ${E0} to a single word and doesn't scan it again, so no value is ever part of a command line.
  const unpack = ['--', ...packed.map(([name]) => `\${${name}}`)].join(' ');
  const prefix = [
    ...become(account, hasOwnIds),
    ...carried('env'),
    '-i',
    '--default-signal',
    '-C',
    workingDir,
    '-S',
    unpack,
  ];
  return {
    env: Object.fromEntries(packed),
    // `env` would take a program with `=` in its name for one more variable. `setpriv` just runs it.
    command: (argv) => [...prefix, ...(argv[0]?.includes('=') ? [...carried('setpriv'), '--'] : []), ...argv],
  };
}

function become({ uid, gid, otherGroups }: Account, hasOwnIds: boolean): string[] {
  const dropCapabilities = [...carried('setpriv'), '--bounding-set', CAPABILITIES, '--inh-caps', '-all'];
  if (hasOwnIds) {
    const range = idRange();
    const mapped = otherGroups.filter((group) => !range || group < range.gids);
    const groups = mapped.length > 0 ? [`--groups=${mapped.join(',')}`] : ['--clear-groups'];
    // Naming an id makes `setpriv` load the user database, which takes time.
    const ids = uid === 0 && gid === (range ? 0 : process.getgid?.()) ? [] : [`--reuid=${uid}`, `--regid=${gid}`];
    return [...dropCapabilities, ...ids, ...groups];
  }
  if (uid === 0 && gid === 0) return dropCapabilities;
  // A further user namespace gives the user's own id another number. Only 0 keeps capabilities.
  return [...carried('unshare'), `--map-user=${uid}`, `--map-group=${gid}`, ...(uid === 0 ? dropCapabilities : [])];
}

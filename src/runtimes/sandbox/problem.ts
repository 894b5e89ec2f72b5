import { existsSync, mkdirSync, mkdtempSync, readFileSync, statfsSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { errorMessage, findTool, removeTree, requireTool, runTool } from '../../system/index.ts';
import { gainRights, isRealRoot, overlayOptions } from './machine.ts';

const OVERLAYFS = 0x794c7630;
const MOVE_HOME = 'set WINDLASS_HOME to a folder on a local disk or a tmpfs';

const PACKAGES = {
  'util-linux': ['unshare', 'nsenter', 'setpriv', 'setsid', 'mount', 'umount', 'pivot_root', 'flock'],
  coreutils: ['env', 'mkfifo', 'cp', 'rm'],
  'a POSIX shell': ['sh'],
  "the C library's tools": ['ldd'],
};

/** Each step of starting a container that a machine may refuse. The last word printed names the one that failed. */
const TRIAL = `set -e
echo stage=overlay >&2; "$mount" -t overlay -o "lowerdir=lower,upperdir=upper,workdir=work,$options" overlay root
echo stage=proc >&2; "$mount" -t proc proc root/proc
echo stage=children >&2; [ -e root/proc/1/task/1/children ]
echo stage=env >&2; "$env" --default-signal -C / -S -- "$env"
echo stage=pivot >&2; cd root; "$pivot_root" . .`;

/** The folders where it has worked for this process. A server asks for every run. */
const proven = new Set<string>();

/** Why the sandbox can't work here, and how to mend it. Success is remembered in `scratchFolder` until the next boot. */
export async function sandboxProblem({ scratchFolder }: { scratchFolder: string }): Promise<string | undefined> {
  if (process.platform !== 'linux') {
    return `it is made of Linux namespaces, and this is ${process.platform}; use --runtime host, or a Linux machine`;
  }
  if (proven.has(scratchFolder)) return undefined;
  try {
    mkdirSync(scratchFolder, { recursive: true });
    const marker = join(scratchFolder, `sandbox-works-${process.getuid?.()}`);
    const bootId = readFileSync('/proc/sys/kernel/random/boot_id', 'utf8');
    const state = JSON.stringify([bootId, isRealRoot(), statSync(scratchFolder).dev]);
    if (!existsSync(marker) || readFileSync(marker, 'utf8') !== state) {
      const problem = missingTool() ?? (await failedTrial(scratchFolder));
      if (problem !== undefined) return problem;
      writeFileSync(marker, state);
    }
    proven.add(scratchFolder);
    return undefined;
  } catch (error) {
    return `it cannot use ${scratchFolder} (${errorMessage(error)}); ${MOVE_HOME}`;
  }
}

function missingTool(): string | undefined {
  for (const [name, tools] of Object.entries(PACKAGES)) {
    const missing = tools.filter((tool) => findTool(tool) === undefined);
    if (missing.length > 0) return `it needs ${missing.join(', ')}; install ${name}`;
  }
  return undefined;
}

async function failedTrial(scratchFolder: string): Promise<string | undefined> {
  const folder = mkdtempSync(join(scratchFolder, 'sandbox-trial-'));
  for (const name of ['lower/proc', 'upper', 'work', 'root']) mkdirSync(join(folder, name), { recursive: true });
  const namespaces = [...gainRights(), '--mount', '--ipc', '--uts', '--pid', '--fork'];
  const script = `mount=$1 env=$2 pivot_root=$3 options=$4\n${TRIAL}`;
  const args = [...['mount', 'env', 'pivot_root'].map(requireTool), overlayOptions('writable')];
  try {
    await runTool('unshare', [...namespaces, requireTool('sh'), '-c', script, 'sh', ...args], { cwd: folder });
    return undefined;
  } catch (error) {
    const [, stage, said = ''] = /^(?:.*stage=(\w+))?\s*([^\n]*)/s.exec(errorMessage(error)) ?? [];
    const [what, wayOut] = diagnose(stage, scratchFolder);
    return `${what}${said && ` (${said})`}; ${wayOut}`;
  } finally {
    await removeTree(folder);
  }
}

function diagnose(stage: string | undefined, scratchFolder: string): [what: string, wayOut: string] {
  switch (stage) {
    case 'overlay':
      return statfsSync(scratchFolder).type === OVERLAYFS
        ? [`${scratchFolder} is on overlayfs, which can't hold another overlay`, MOVE_HOME]
        : [`an overlay can't be mounted in ${scratchFolder}`, `use Linux 5.11 or later, and ${MOVE_HOME}`];
    case 'proc':
      return ['a new /proc is not allowed', 'if this is a container, start it with --privileged'];
    case 'children':
      return ["this kernel doesn't list a process's children", 'use one built with CONFIG_PROC_CHILDREN'];
    case 'env':
      return ["this machine's env is too plain", 'install GNU coreutils 8.31 or later'];
    case 'pivot':
      return ["a container's root can't be changed", 'run windlass outside any chroot or initial RAM disk'];
    default:
      return isRealRoot()
        ? ['namespaces are not allowed', 'if this is a container, start it with --privileged']
        : [
            'user namespaces are not allowed',
            'allow them (sysctl user.max_user_namespaces above 0; on Ubuntu, ' +
              'kernel.apparmor_restrict_unprivileged_userns=0), or run as root',
          ];
  }
}

import { findTool, requireTool } from '../../images/index.ts';
import { MachineError } from '../../pod/index.ts';
import { carried } from './dev-folder.ts';
import { MOUNT_OPTIONS, ROOT } from './fstab.ts';
import { gainRights, isRealRoot } from './machine.ts';
import { childrenOf, exitCodeOf, signalIfAlive, spawnTied } from './processes.ts';

const READY = 'windlass: ready\n';

/**
 * The container's PID 1: this machine's shell, which stays loaded when its files go out of view. It sets the
 * container up, runs the command as its child, reaps orphans, and by exiting has the kernel kill whatever is left.
 * Its own complaints go to the engine; the command's standard error is descriptor 3.
 */
const INIT = `set -e
trap '' INT
umask 022
mount=$1 pivot_root=$2 set_hostname=$3 hostname=$4
shift 4
if [ -n "$set_hostname" ]; then "$set_hostname" -- "$hostname"
elif [ -w /proc/sys/kernel/hostname ]; then echo "$hostname" >/proc/sys/kernel/hostname; fi
"$mount" ${MOUNT_OPTIONS}
cd ${ROOT}
"$pivot_root" . .
${carried('umount').join(' ')} --lazy --no-mtab --no-canonicalize --internal-only .
cd /
(printf '${READY}' >&2; exec "$@" 2>&3 3>&-)
exit`;

export interface InitOptions {
  /** Holds the fstab. */
  readonly folder: string;
  readonly hostname: string;
  /** A command that joins the pod's namespaces and runs its arguments. Empty if the pod has none. */
  readonly enterPod: readonly string[];
  readonly command: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  readonly stdout: number;
  readonly stderr: number;
}

export interface Init {
  /** Settles when the container is set up and its command has a process. */
  readonly ready: Promise<void>;
  /** The command's exit code, once every process of the container is gone. */
  readonly exited: Promise<number>;
  /** PID 1 of the container, by this machine's numbering, while it lives. */
  pid(): number | undefined;
  /** Undoes a SIGSTOP that the command sent to its whole process group, which the init belongs to. */
  wake(): void;
}

export function startInit(options: InitOptions): Init {
  const { folder, hostname, enterPod, command, env, stdout, stderr } = options;
  const namespaces = [...(enterPod.length > 0 ? [] : [...gainRights(), '--ipc']), '--mount', '--uts', '--pid'];
  const unshare = [requireTool('unshare'), ...namespaces, '--fork', '--kill-child'];
  // Only the real root may set the name through /proc.
  const setHostname = isRealRoot() ? '' : (findTool('hostname') ?? '');
  const settings = [requireTool('mount'), requireTool('pivot_root'), setHostname, hostname];
  const child = spawnTied([...enterPod, ...unshare, requireTool('sh'), '-c', INIT, 'init', ...settings, ...command], {
    cwd: folder,
    env,
    stdio: ['ignore', stdout, 'pipe', stderr],
  });
  const exited = exitCodeOf(child);
  const ready = new Promise<void>((resolve, reject) => {
    let said = '';
    child.stderr?.setEncoding('utf8').on('data', (text: string) => (said += text).includes(READY) && resolve());
    const fail = (code: number) =>
      reject(new MachineError(`the sandbox could not set up a container: ${said.trim() || `exit code ${code}`}`));
    exited.then(fail, reject);
  });
  const isRunning = () => child.exitCode === null && child.signalCode === null;
  return {
    ready,
    exited,
    pid: () => (isRunning() ? childrenOf(child.pid)[0] : undefined),
    wake: () => isRunning() && child.pid !== undefined && signalIfAlive(-child.pid, 'SIGCONT'),
  };
}

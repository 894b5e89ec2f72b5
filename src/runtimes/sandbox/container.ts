import type { Socket } from 'node:net';
import { onAbort, type Container, type ContainerSpec, type OutputListener, type Stream } from '../../pod/index.ts';
import { findAccount } from './account.ts';
import { DEFAULT_PATH, launcherFor, type Launcher } from './command.ts';
import type { FileView } from './file-view.ts';
import type { Init } from './init.ts';
import { locate } from './locate.ts';
import { enter } from './machine.ts';
import { descendantsOf, exitCodeOf, signalIfAlive, spawnTied } from './processes.ts';

const KILLED = 137;

interface Placement {
  /** The container's own folder, with its fstab. */
  readonly folder: string;
  readonly view: FileView;
  /** The process that holds the pod's network, if it has its own. */
  readonly holderPid: number | undefined;
}

/** How a container's commands are to be run: as whom, where, and with which variables. */
export function prepareLauncher(spec: ContainerSpec, view: FileView, hostname: string): Launcher {
  const [imageUser = ''] = (spec.image.user ?? '').split(':');
  const user = spec.user?.startsWith(':') ? imageUser + spec.user : (spec.user ?? spec.image.user ?? '');
  const account = findAccount(view, user);
  const env = new Map([['PATH', DEFAULT_PATH], ['HOSTNAME', hostname], ['HOME', account.home], ...spec.env]);
  return launcherFor(account, env, view.make(spec.workingDir || spec.image.workingDir || '/', 'folder'));
}

export class SandboxContainer implements Container {
  readonly exited: Promise<number>;
  readonly #init: Init;
  readonly #placement: Placement;
  readonly #launcher: Launcher;

  constructor(init: Init, placement: Placement, launcher: Launcher, onOutput: OutputListener) {
    this.#init = init;
    this.#placement = placement;
    this.#launcher = launcher;
    this.exited = Promise.all([init.exited, deliver(init.output, onOutput)]).then(([code]) => code);
    this.exited.catch(() => undefined); // If starting fails, nobody waits for the exit.
  }

  kill(signal: 'SIGTERM' | 'SIGKILL'): void {
    this.#init.kill(signal);
  }

  async exec(argv: readonly string[], signal: AbortSignal): Promise<number> {
    signal.throwIfAborted();
    const pid = this.#init.pid;
    if (pid === undefined) return KILLED;
    const network = this.#placement.holderPid === undefined ? [] : ['--net'];
    const child = spawnTied(
      [...enter(pid, '--mount', '--pid', '--uts', '--ipc', ...network), ...this.#launcher.command(argv)],
      { env: this.#launcher.env, stdio: 'ignore' },
    );
    // `nsenter` is spared so that it reaps the command: a container can't end while it holds an outsider's zombie.
    const kill = () => descendantsOf(child.pid).forEach((descendant) => signalIfAlive(descendant, 'SIGKILL'));
    let killer: NodeJS.Timeout | undefined;
    const stopListening = onAbort(signal, () => (killer = setInterval(kill, 5)));
    try {
      const code = await exitCodeOf(child);
      signal.throwIfAborted();
      return code;
    } finally {
      stopListening();
      clearInterval(killer);
    }
  }

  locate(path: string): Promise<string | undefined> {
    return locate(this.#placement.view, path, this.#placement.folder);
  }
}

function deliver(output: Record<Stream, Socket>, onOutput: OutputListener): Promise<void> {
  const streams = ['stdout', 'stderr'] as const;
  const readers = streams.map((stream) => output[stream]);
  return new Promise((resolve, reject) => {
    let open = readers.length;
    let waiting: Promise<void> | undefined;
    const resume = () => readers.forEach((reader) => reader.resume());
    for (const stream of streams) {
      const reader = output[stream];
      reader.on('error', reject);
      reader.on('close', () => --open === 0 && resolve(waiting));
      reader.on('data', (chunk: Buffer) => {
        waiting = onOutput(stream, chunk)?.catch(reject).then(resume);
        if (waiting) readers.forEach((each) => each.pause());
      });
    }
  });
}

import { closeSync } from 'node:fs';
import { onAbort, type Container, type ContainerSpec, type OutputListener, type Stream } from '../../pod/index.ts';
import { findAccount } from './account.ts';
import { DEFAULT_PATH, launcherFor, type Launcher } from './command.ts';
import type { FileView } from './file-view.ts';
import { startInit, type Init } from './init.ts';
import { locate } from './locate.ts';
import { enter } from './machine.ts';
import type { Pipe } from './pipes.ts';
import { childrenOf, descendantsOf, exitCodeOf, signalIfAlive, spawnTied } from './processes.ts';

const KILLED = 137;

export interface Placement {
  /** The container's own folder, with its fstab. */
  readonly folder: string;
  readonly view: FileView;
  readonly hostname: string;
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
  readonly ready: Promise<void>;
  readonly #placement: Placement;
  readonly #launcher: Launcher;
  readonly #init: Init;
  readonly #pipes: Record<Stream, Pipe>;

  /** Starts it. The pipes are the container's from here on, whatever happens. */
  constructor(
    placement: Placement,
    launcher: Launcher,
    argv: readonly string[],
    pipes: Record<Stream, Pipe>,
    onOutput: OutputListener,
  ) {
    this.#placement = placement;
    this.#launcher = launcher;
    this.#pipes = pipes;
    const delivered = deliver(pipes, onOutput);
    try {
      this.#init = startInit({
        folder: placement.folder,
        hostname: placement.hostname,
        enterPod: placement.holderPid === undefined ? [] : enter(placement.holderPid, '--net', '--ipc'),
        command: launcher.command(argv),
        env: launcher.env,
        stdout: pipes.stdout.writeFd,
        stderr: pipes.stderr.writeFd,
      });
    } finally {
      closeSync(pipes.stdout.writeFd);
      closeSync(pipes.stderr.writeFd);
    }
    this.ready = this.#init.ready;
    this.exited = Promise.all([this.#init.exited, delivered]).then(([code]) => code);
    this.exited.catch(() => undefined); // When starting fails, `ready` tells, and nobody waits for the exit.
  }

  kill(signal: 'SIGTERM' | 'SIGKILL'): void {
    const [command] = childrenOf(this.#init.pid());
    if (command !== undefined) signalIfAlive(command, signal);
    if (signal === 'SIGKILL') this.#init.wake();
  }

  async exec(argv: readonly string[], signal: AbortSignal): Promise<number> {
    signal.throwIfAborted();
    const pid = this.#init.pid();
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

  /** Ends it without waiting for its output to be taken. */
  async destroy(): Promise<void> {
    await Promise.allSettled([this.ready]);
    this.kill('SIGKILL');
    await Promise.allSettled([this.#init.exited]);
    for (const { reader } of Object.values(this.#pipes)) reader.destroy();
  }
}

function deliver(pipes: Record<Stream, Pipe>, onOutput: OutputListener): Promise<void> {
  const streams = ['stdout', 'stderr'] as const;
  const readers = streams.map((stream) => pipes[stream].reader);
  return new Promise((resolve, reject) => {
    let open = readers.length;
    let waiting: Promise<void> | undefined;
    const resume = () => readers.forEach((reader) => reader.resume());
    for (const stream of streams) {
      const { reader } = pipes[stream];
      reader.on('error', reject);
      reader.on('close', () => --open === 0 && resolve(waiting));
      reader.on('data', (chunk: Buffer) => {
        waiting = onOutput(stream, chunk)?.catch(reject).then(resume);
        if (waiting) readers.forEach((each) => each.pause());
      });
    }
  });
}

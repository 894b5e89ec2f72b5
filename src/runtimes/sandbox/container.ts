import { rename } from 'node:fs/promises';
import { type Container, type OutputListener, type Stream } from '../../pod/index.ts';
import { KILLED, onAbort } from '../../system/index.ts';
import type { Launcher } from './command.ts';
import { withoutToolName } from './dev-folder.ts';
import type { Fifo } from './fifo.ts';
import type { FileView } from './file-view.ts';
import type { Init } from './init.ts';
import { locate } from './locate.ts';
import { enter } from './machine.ts';
import { descendantsOf, exitCodeOf, signalIfAlive, spawnTied } from './processes.ts';

interface Placement {
  /** The container's own folder, with its fstab. */
  readonly folder: string;
  readonly view: FileView;
  /** The process that holds the pod's network, if it has its own. */
  readonly holderPid: number | undefined;
  readonly launcher: Launcher;
  /** Deletes the files that were lent to its home folder. */
  takeBack(): void;
}

export class SandboxContainer implements Container {
  readonly exited: Promise<number>;
  readonly #init: Init;
  readonly #placement: Placement;

  constructor(init: Init, placement: Placement, onOutput: OutputListener) {
    this.#init = init;
    this.#placement = placement;
    const ended = init.exited.finally(() => placement.takeBack());
    this.exited = Promise.all([ended, deliver(init.output, onOutput)]).then(([code]) => code);
    this.exited.catch(() => undefined); // If starting fails, nobody waits for the exit.
  }

  kill(signal: 'SIGTERM' | 'SIGKILL'): void {
    this.#init.kill(signal);
  }

  async exec(argv: readonly string[], signal: AbortSignal): Promise<number> {
    signal.throwIfAborted();
    const pid = this.#init.pid;
    if (pid === undefined) return KILLED;
    const { holderPid, launcher } = this.#placement;
    const network = holderPid === undefined ? [] : ['--net'];
    const child = spawnTied(
      [...enter(pid, '--mount', '--pid', '--uts', '--ipc', ...network), ...launcher.command(argv)],
      { env: launcher.env, stdio: 'ignore' },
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

  keepChanges(folder: string): Promise<void> {
    return rename(this.#placement.folder, folder);
  }
}

function deliver(output: Record<Stream, Fifo>, onOutput: OutputListener): Promise<void> {
  const streams = ['stdout', 'stderr'] as const;
  const readers = streams.map((stream) => output[stream]);
  return new Promise((resolve, reject) => {
    let open = readers.length;
    let isFirst = true;
    let waiting: Promise<void> | undefined;
    const resume = () => readers.forEach((reader) => reader.resume());
    for (const stream of streams) {
      const reader = output[stream];
      reader.on('error', reject);
      reader.on('close', () => --open === 0 && resolve(waiting));
      reader.onChunk = (chunk) => {
        const shown = isFirst && stream === 'stderr' ? withoutToolName(chunk) : chunk;
        isFirst = false;
        if (shown.length === 0) return;
        waiting = onOutput(stream, shown)?.catch(reject).then(resume);
        if (waiting) readers.forEach((each) => each.pause());
      };
    }
  });
}

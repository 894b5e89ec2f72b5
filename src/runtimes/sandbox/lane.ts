import type { ChildProcess } from 'node:child_process';
import type { Stream } from '../../pod/index.ts';
import { requireTool } from '../../system/index.ts';
import { Fifo } from './fifo.ts';
import { containerNamespaces, NEW_PIDS } from './machine.ts';
import { childrenOf, exitCodeOf, signalIfAlive, spawnTied } from './processes.ts';

// Each turn starts a container's init, which takes its script from the same standard input. The output goes through
// FIFOs because what Node calls a pipe is a socket, on which opening /dev/stdout fails. The traps are for a step that
// signals its whole process group; its own command gets the defaults back.
const LOOP = `mkfifo=$1 fifo=$2
shift 2
trap '' HUP INT QUIT USR1 USR2
"$mkfifo" "$fifo.stdout" "$fifo.stderr" || exit
echo 'windlass: open'
while read -r word && [ "$word" = next ]; do
  (exec "$@" 2>&1 >"$fifo.stdout" 3>"$fifo.stderr")
  echo "windlass: exit $?"
done`;

/** What a lane's process said. `code` is for `exit`, and for `closed`, which is its last. */
export interface LaneEvent {
  readonly kind: 'open' | 'ready' | 'exit' | 'closed';
  readonly code: number;
  /** Whatever else was printed since the event before. */
  readonly complaint: string;
}

/**
 * A small shell that starts containers, one after another. Forking the engine for each would cost a third of its
 * start, and more as the heap grows. The shell is PID 1 of a namespace that dies with the engine, so nothing that it
 * starts can outlive that.
 */
export class Lane {
  /** One listener at a time: the container whose turn it is. */
  onEvent: (event: LaneEvent) => void = () => undefined;
  readonly #child: ChildProcess;
  readonly #closed: Promise<void>;
  readonly #fifo: string;
  #complaint = '';

  /** `fifo` is the start of two new files' paths. `holderPid` has the pod's network, if it has its own. */
  constructor(fifo: string, holderPid: number | undefined) {
    this.#fifo = fifo;
    const sh = requireTool('sh');
    const { outer, inner } = containerNamespaces(holderPid);
    const shell = [requireTool('setsid'), sh, '-c', LOOP, 'windlass', requireTool('mkfifo'), fifo];
    this.#child = spawnTied([...outer, ...NEW_PIDS, ...shell, ...inner, ...NEW_PIDS, sh, '-s'], { cwd: '/' });
    this.#child.stdin?.on('error', () => undefined); // It has ended, which `closed` tells.
    this.#child.stderr?.setEncoding('utf8').on('data', (text: string) => (this.#complaint += text));
    let unfinished = '';
    this.#child.stdout?.setEncoding('utf8').on('data', (text: string) => {
      const lines = (unfinished + text).split('\n');
      unfinished = lines.pop() ?? '';
      for (const line of lines) this.#hear(line);
    });
    this.#closed = exitCodeOf(this.#child).then(
      (code) => this.#tell('closed', code),
      (error: Error) => {
        this.#complaint += error.message;
        this.#tell('closed', 1);
      },
    );
  }

  /** The current init, by this machine's numbering. Above it are an `unshare`, the shell, and another `unshare`. */
  get initPid(): number | undefined {
    return childrenOf(childrenOf(this.#shellPid)[0])[0];
  }

  get #shellPid(): number | undefined {
    return childrenOf(this.#child.pid)[0];
  }

  /** Starts the next init and gives its output. The one before must have ended, and its output too. */
  next(): Record<Stream, Fifo> {
    const output = { stdout: new Fifo(`${this.#fifo}.stdout`), stderr: new Fifo(`${this.#fifo}.stderr`) };
    this.send('next\n');
    return output;
  }

  send(text: string): void {
    this.#child.stdin?.write(text);
  }

  /** Undoes a SIGSTOP that a step sent to its whole process group. */
  wake(): void {
    const group = this.#shellPid;
    if (group !== undefined) signalIfAlive(-group, 'SIGCONT');
  }

  /** Resolves when its processes are gone. */
  close(): Promise<void> {
    const shell = this.#child.exitCode === null && this.#child.signalCode === null ? this.#shellPid : undefined;
    if (shell !== undefined) signalIfAlive(shell, 'SIGKILL');
    this.#child.stdin?.destroy();
    return this.#closed;
  }

  #hear(line: string): void {
    const [, kind, code] = /^windlass: (open|ready|exit) ?(\d*)$/.exec(line) ?? [];
    if (kind) this.#tell(kind as LaneEvent['kind'], Number(code));
    else this.#complaint += `${line}\n`;
  }

  #tell(kind: LaneEvent['kind'], code: number): void {
    const complaint = this.#complaint.trim();
    this.#complaint = '';
    this.onEvent({ kind, code, complaint });
  }
}

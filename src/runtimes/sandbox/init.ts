import { type Stream } from '../../pod/index.ts';
import { MachineError } from '../../system/index.ts';
import type { Fifo } from './fifo.ts';
import type { Lane, LaneEvent } from './lane.ts';
import { childrenOf, signalIfAlive } from './processes.ts';

/** A container's PID 1: this machine's shell, in new namespaces, waiting for a script. It is one turn of a lane. */
export class Init {
  readonly output: Record<Stream, Fifo>;
  /** The command's exit code, once every process of the container is gone. */
  readonly exited: Promise<number>;
  /** When the output has ended too: whether all went so that the lane can have another turn. */
  readonly finished: Promise<boolean>;
  readonly #lane: Lane;
  readonly #started: Promise<LaneEvent>;
  #end: LaneEvent | undefined;

  constructor(lane: Lane) {
    this.#lane = lane;
    this.output = lane.next();
    let onFirstEvent: (event: LaneEvent) => void;
    this.#started = new Promise((resolve) => (onFirstEvent = resolve));
    this.exited = new Promise((resolve) => {
      lane.onEvent = (event) => {
        onFirstEvent(event);
        if (event.kind !== 'ready') resolve((this.#end ??= event).code);
      };
    });
    this.finished = this.#finish();
  }

  get isAlive(): boolean {
    return this.#end === undefined;
  }

  /** By this machine's numbering, while it lives. */
  get pid(): number | undefined {
    return this.isAlive ? this.#lane.initPid : undefined;
  }

  /** Settles when the container is set up and its command has a process. */
  async run(script: string): Promise<void> {
    this.#lane.send(script);
    const event = await this.#started;
    if (event.kind !== 'ready') throw setUpError(event);
  }

  /** Signals the command. The init passes its end on as an exit code, and so ends all the rest. */
  kill(signal: 'SIGTERM' | 'SIGKILL'): void {
    const [command] = childrenOf(this.pid);
    if (command !== undefined) signalIfAlive(command, signal);
    if (signal === 'SIGKILL' && this.isAlive) this.#lane.wake();
  }

  /** Ends it without waiting for its output to be taken. Only for after `run` has settled. */
  async destroy(): Promise<void> {
    this.kill('SIGKILL');
    await this.exited;
    for (const reader of Object.values(this.output)) reader.destroy();
  }

  async #finish(): Promise<boolean> {
    const readers = Object.values(this.output);
    const closed = readers.map((reader) => new Promise((resolve) => reader.once('close', resolve)));
    const hasRun = (await this.#started).kind === 'ready';
    // A FIFO that never had a writer never ends.
    if (!hasRun) readers.forEach((reader) => reader.destroy());
    await Promise.all([this.exited, ...closed]);
    return hasRun && this.#end?.kind === 'exit' && readers.every((reader) => reader.readableEnded);
  }
}

export function setUpError({ complaint, code }: LaneEvent): MachineError {
  return new MachineError(`the sandbox could not set up a container: ${complaint || `exit code ${code}`}`);
}

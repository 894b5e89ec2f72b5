import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import type { Socket } from 'node:net';
import { PlanError, type Container, type ContainerSpec, type OutputListener, type Stream } from '../pod/index.ts';
import { KILLED, onAbort } from '../system/index.ts';
import { closePipe, readPipe, roomIn, writePipe } from './pipes.ts';
import * as script from './shim-script.ts';

const NOT_THERE = 3;
/** A process that left its group may hold the output open for ever. */
const STRAGGLER_MS = 200;

interface Job {
  readonly id: number;
  readonly done: Promise<number>;
  /** Takes effect as soon as the job has a process. */
  kill(signal: 'SIGTERM' | 'SIGKILL'): void;
}

/** The agent's end of one container, whose first process is a shell that does as it is told. */
export class Shim {
  /** Resolves when the container is up. Rejects with a `PlanError` if it never will be. */
  readonly present: Promise<void>;
  isPresent = false;
  readonly #folder: string;
  readonly #place: script.ShimPlace;
  readonly #pipes: Readonly<Record<'orders' | 'asides' | Stream, Socket>>;
  readonly #jobs = new Map<number, { onPid(pid: number): void; onDone(code: number): void }>();
  #lastId = 0;
  #isGone = false;
  #giveUp: (error: PlanError) => void = () => undefined;

  /** `folder` is where the agent finds what the container has at `place.folder`. */
  constructor(folder: string, place: script.ShimPlace) {
    [this.#folder, this.#place] = [folder, place];
    const open = (name: string): Socket => writePipe(`${folder}/${name}`);
    this.#pipes = {
      orders: open('orders'),
      asides: open('asides'),
      stdout: open('log-stdout'),
      stderr: open('log-stderr'),
    };
    // Until the shim holds the pipe, its having no writer doesn't mean that the shim is gone.
    const standIn = open('reports');
    this.present = new Promise((resolve, reject) => {
      this.#giveUp = reject;
      this.#listen(() => {
        standIn.destroy();
        this.isPresent = true;
        resolve();
      });
    });
    this.present.catch(() => undefined);
    this.#pipes.orders.write(script.opening(place));
    this.#pipes.asides.write(script.ASIDE_OPENING);
  }

  /** The cluster says that the container has ended. */
  lost(why: string): void {
    this.#giveUp(new PlanError('config', why));
  }

  start(spec: ContainerSpec, onOutput: OutputListener): Container {
    const outputs = (['stdout', 'stderr'] as const).map((stream) =>
      relayOutput(readPipe(`${this.#folder}/${stream}`), (chunk) => onOutput(stream, chunk)),
    );
    const job = this.#order('orders', (id) => script.runOrder(id, spec, this.#place), true);
    return {
      exited: job.done.then(async (code) => {
        await Promise.all(outputs.map((drain) => drain()));
        return code;
      }),
      kill: (signal) => job.kill(signal),
      exec: async (argv, signal) => {
        const probe = this.#order('asides', (id) => script.probeOrder(id, { ...spec, argv }, this.#place));
        const stopListening = onAbort(signal, () => probe.kill('SIGKILL'));
        return probe.done.finally(stopListening);
      },
      locate: (path) => this.#copy(path),
    };
  }

  /** Lets the agent read files that the container's user keeps to itself. */
  async share(paths: readonly string[]): Promise<void> {
    await this.#order('orders', (id) => script.shareOrder(id, paths, this.#place)).done;
  }

  /** Adds to the container's own log. */
  log(stream: Stream, lines: Buffer): Promise<void> | undefined {
    const pipe = this.#pipes[stream];
    if (pipe.writable) pipe.write(lines);
    return roomIn(pipe);
  }

  /** Ends the container with this exit code, unless it has been ended before. */
  dismiss(code: number): void {
    const { orders, asides, stdout, stderr } = this.#pipes;
    if (!orders.writable || !this.isPresent || this.#isGone) return;
    this.#isGone = true;
    orders.write(script.exitOrder(code));
    for (const pipe of [stdout, stderr, asides, orders]) closePipe(pipe);
  }

  /** Resolves when all of a dismissed container's log is in its pipes, where it outlasts the agent. */
  async flushed(): Promise<void> {
    const open = this.#isGone ? Object.values(this.#pipes).filter(({ closed }) => !closed) : [];
    await Promise.all(open.map((pipe) => once(pipe, 'close')));
  }

  async #copy(path: string): Promise<string | undefined> {
    const job = this.#order('orders', (id) => script.copyOrder(id, path, process.getuid?.() ?? 0, this.#place));
    const [code, copy] = [await job.done, `${this.#folder}/copy-${job.id}`];
    if (code === NOT_THERE || this.#isGone) return undefined;
    if (code === 0) return copy;
    const [problem] = readFileSync(`${copy}.problem`, 'utf8').replace(/^cp: /, '').split('\n');
    throw new PlanError('output', `${path} can't be read: ${problem}`);
  }

  #order(pipe: 'orders' | 'asides', write: (id: number) => string, isCommand = false): Job {
    const id = ++this.#lastId;
    if (this.#isGone) return { id, done: Promise.resolve(KILLED), kill: () => undefined };
    const aside = (order: string): void => {
      if (this.#pipes.asides.writable) this.#pipes.asides.write(order);
    };
    let pid: number | undefined;
    let wanted: 'SIGTERM' | 'SIGKILL' | undefined;
    const kill: Job['kill'] = (signal) => {
      wanted = signal;
      if (pid !== undefined) aside(script.signalOrder(pid, signal));
    };
    const done = new Promise<number>((resolve) => {
      this.#jobs.set(id, {
        onPid(started) {
          pid = started;
          if (isCommand) aside(script.watchOver(pid));
          if (wanted) kill(wanted);
        },
        onDone: (code) => {
          kill('SIGKILL');
          if (isCommand) aside(script.watchOver(undefined));
          pid = undefined;
          this.#jobs.delete(id);
          resolve(code);
        },
      });
    });
    this.#pipes[pipe].write(write(id));
    return { id, done, kill };
  }

  #listen(onHello: () => void): void {
    let rest = '';
    const reports = readPipe(`${this.#folder}/reports`).setEncoding('utf8');
    reports.on('data', (text: string) => {
      const lines = (rest + text).split('\n');
      rest = lines.pop() ?? '';
      for (const [word, id, value] of lines.map((line) => line.split(' '))) {
        const job = this.#jobs.get(Number(id));
        if (word === 'hello') onHello();
        else if (word === 'pid') job?.onPid(Number(value));
        else job?.onDone(Number(value));
      }
    });
    reports.on('close', () => {
      this.#isGone = true;
      for (const pipe of Object.values(this.#pipes)) pipe.destroy();
      for (const job of this.#jobs.values()) job.onDone(KILLED);
    });
  }
}

/** Passes a command's output on. Gives a function that, once the command has ended, waits for the last of it. */
function relayOutput(pipe: Socket, write: (chunk: Buffer) => Promise<void> | undefined): () => Promise<void> {
  const closed = new Promise<void>((resolve) => pipe.on('close', resolve));
  let bytes = 0;
  pipe.on('data', (chunk: Buffer) => {
    bytes += chunk.length;
    const taken = write(chunk);
    if (!taken) return;
    pipe.pause();
    void taken.finally(() => pipe.resume());
  });
  return () => {
    // The command's own last words are at most what a pipe and its stream hold.
    const limit = bytes + 2 ** 21;
    let seen = -1;
    const timer = setInterval(() => {
      if (bytes > limit || (bytes === seen && !pipe.isPaused())) pipe.destroy();
      seen = pipe.isPaused() ? -1 : bytes;
    }, STRAGGLER_MS);
    return closed.finally(() => clearInterval(timer));
  };
}

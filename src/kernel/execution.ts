import { onAbort } from '../system/index.ts';
import { Control } from './control.ts';
import type { Rehearsal } from './generation/rehearsal.ts';
import type { History } from './history.ts';
import { follow } from './interruption.ts';
import type { JournalEvent, Signal } from './journal.ts';
import type { Mocks } from './mocks.ts';
import { Recorder } from './recorder.ts';
import { ReplayBarrier } from './replay-barrier.ts';
import type { RunSetup } from './setup.ts';

/** One engine's turn at a run, from taking it over until it ends or halts. Dialects see it only through a `Scope`. */
export class Execution {
  readonly setup: RunSetup;
  readonly history: History;
  readonly control: Control;
  readonly barrier = new ReplayBarrier();
  /** Each is called when a node has shared a value. */
  readonly shareWatchers = new Set<() => void>();
  /** By node: how to get back the locks that it had under an earlier engine, and was interrupted in queueing for. */
  readonly lostLocks = new Map<string, () => Promise<unknown>>();
  /** The signal of the root scope: aborted by `terminate` or a halt. */
  readonly ending: AbortSignal;
  /** Set when nothing is to happen, and a retry only wants to know what would. */
  readonly rehearsal: Rehearsal | undefined;
  /** Those of the root node, once that is known. */
  mocks: Mocks | undefined;
  readonly #recorder: Recorder;
  readonly #halt = new AbortController();
  readonly #unlink: () => void;
  #effects = 0;
  #onNoEffects: (() => void) | undefined;

  constructor(setup: RunSetup, rehearsal?: Rehearsal) {
    this.setup = setup;
    this.rehearsal = rehearsal;
    const committed = () => this.committed();
    const observe = (event: JournalEvent) => setup.observe?.(event, this.history, committed);
    this.#recorder = new Recorder(setup.journal, observe, (error) => this.halt(error));
    this.history = this.#recorder.history;
    this.control = new Control(this.history);
    const ending = new AbortController();
    follow(ending, this.control.terminated);
    onAbort(this.halted, () => ending.abort({ cause: 'halt', message: 'the engine is halting' }));
    this.ending = ending.signal;
    this.#unlink = follow(this.#halt, setup.halt);
  }

  /** Its reason is what halted the run. */
  get halted(): AbortSignal {
    return this.#halt.signal;
  }

  halt(error: unknown): void {
    this.#halt.abort(error);
  }

  record(event: JournalEvent): void {
    this.#recorder.record(event);
    if (event.type === 'share') for (const watcher of this.shareWatchers) watcher();
  }

  receive(signal: Signal, id?: number): void {
    this.record({ type: 'signal', id, signal, at: this.setup.clock.now() });
    this.control.act(signal);
  }

  committed(): Promise<boolean> {
    return this.#recorder.committed();
  }

  /** Runs what touches the world, once all that led to it is committed. A failure halts the run and gives undefined. */
  async effect<T>(perform: () => Promise<T>): Promise<T | undefined> {
    this.#effects++;
    try {
      return (await this.committed()) && !this.halted.aborted ? await perform() : undefined;
    } catch (error) {
      this.halt(error);
      return undefined;
    } finally {
      if (--this.#effects === 0) this.#onNoEffects?.();
    }
  }

  /** Waits until nothing that the run started is still going. */
  async close(): Promise<void> {
    while (this.#effects > 0) await new Promise<void>((resolve) => (this.#onNoEffects = resolve));
    await this.committed();
    this.#unlink();
  }
}

/** A halted interpreter is left where it stands, as a kill would leave it, so it can't mistake the halt for a result. */
export function frozen(): Promise<never> {
  return new Promise(() => undefined);
}

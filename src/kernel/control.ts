import { follow, waitFor, type Interruption } from './interruption.ts';
import type { History } from './history.ts';
import type { Signal } from './journal.ts';

const STOPPED: Interruption = { cause: 'stop', message: 'the run was stopped' };
const TERMINATED: Interruption = { cause: 'terminate', message: 'the run was terminated' };
const DRAINED: Interruption = { cause: 'drain', message: 'the run was asked to start nothing new' };

/** Turns the signals that a run has received into something to wait on. Each of the three implies the one before. */
export class Control {
  readonly #history: History;
  readonly #drain = new AbortController();
  readonly #stop = new AbortController();
  readonly #terminate = new AbortController();
  readonly #waitingNodes = new Map<string, (released: true) => void>();
  readonly #heldBack = new Set<(released: true) => void>();

  constructor(history: History) {
    this.#history = history;
    follow(this.#stop, this.#terminate.signal);
    follow(this.#drain, this.#stop.signal);
    for (const signal of history.signals) this.act(signal);
  }

  get drained(): AbortSignal {
    return this.#drain.signal;
  }

  get stopped(): AbortSignal {
    return this.#stop.signal;
  }

  get terminated(): AbortSignal {
    return this.#terminate.signal;
  }

  /** Ending a run overrides its suspension, or its clean-up could never start. */
  get suspended(): boolean {
    return this.#history.suspended && !this.drained.aborted;
  }

  /** Call once the signal is in the history. */
  act(signal: Signal): void {
    if (signal.kind === 'drain') this.#drain.abort(DRAINED);
    if (signal.kind === 'stop') this.#stop.abort(STOPPED);
    if (signal.kind === 'terminate') this.#terminate.abort(TERMINATED);
    if (signal.kind === 'resume' && !signal.runOnly) {
      const keys = signal.node === undefined ? [...this.#waitingNodes.keys()] : [signal.node];
      for (const key of keys) this.#waitingNodes.get(key)?.(true);
    }
    if (!this.suspended) this.#heldBack.forEach((release) => release(true));
  }

  async unsuspended(signal: AbortSignal): Promise<void> {
    while (this.suspended && !signal.aborted) {
      await waitFor<true>(signal, (settle) => {
        this.#heldBack.add(settle);
        return () => this.#heldBack.delete(settle);
      });
    }
  }

  async released(key: string, signal: AbortSignal): Promise<void> {
    await waitFor<true>(signal, (settle) => {
      this.#waitingNodes.set(key, settle);
      return () => this.#waitingNodes.delete(key);
    });
  }
}

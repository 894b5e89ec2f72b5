import { setImmediate as nextTurn } from 'node:timers/promises';
import type { History } from './history.ts';
import type { JournalEvent } from './journal.ts';
import type { Journal } from './setup.ts';

/**
 * Applies events to the history at once and commits them in groups. All that is recorded in one turn of the event
 * loop lands in one segment, so a crash never parts a node's end from what followed from it at once.
 */
export class Recorder {
  readonly history: History;
  readonly #journal: Journal;
  readonly #observe: (event: JournalEvent) => void;
  readonly #onFailure: (error: unknown) => void;
  #pending: JournalEvent[] = [];
  #committed: Promise<boolean> = Promise.resolve(true);

  constructor(journal: Journal, observe: (event: JournalEvent) => void, onFailure: (error: unknown) => void) {
    this.history = journal.replay();
    this.#journal = journal;
    this.#observe = observe;
    this.#onFailure = onFailure;
  }

  record(event: JournalEvent): void {
    this.history.apply(event);
    if (this.#pending.push(event) === 1) this.#committed = this.#commitAfter(this.#committed);
    this.#observe(event);
  }

  /** Whether all that was recorded so far has reached the journal. After one failure, nothing more does. */
  committed(): Promise<boolean> {
    return this.#committed;
  }

  async #commitAfter(previous: Promise<boolean>): Promise<boolean> {
    if (!(await previous)) return false;
    await nextTurn();
    const segment = this.#pending;
    this.#pending = [];
    try {
      await this.#journal.append(segment);
      return true;
    } catch (error) {
      this.#onFailure(error);
      return false;
    }
  }
}

import type { Signal } from '../kernel/index.ts';
import type { Database } from './database.ts';

const POLL_MS = 100;

export interface SignalWatch {
  /** Delivers what is waiting now, rather than at the next poll. */
  check(): void;
  stop(): void;
}

/**
 * Signals come from other processes, so they are polled, with one query however many runs this process drives.
 * The timer also keeps a run alive that only waits for one.
 */
export class Signals {
  readonly #database: Database;
  readonly #watchers = new Map<number, { check(): void; onFailure(error: unknown): void }>();
  #timer: NodeJS.Timeout | undefined;
  #polledUpTo = 0;

  constructor(database: Database) {
    this.#database = database;
  }

  send(run: number, signal: Signal): void {
    this.#database.run('INSERT INTO signals (run, signal) VALUES (?, ?)', run, JSON.stringify(signal));
  }

  watch(
    run: number,
    after: number,
    deliver: (signal: Signal, id: number) => void,
    onFailure: (error: unknown) => void,
  ): SignalWatch {
    let last = after;
    const check = () => {
      try {
        const query = 'SELECT id, signal FROM signals WHERE run = ? AND id > ? ORDER BY id';
        for (const { id, signal } of this.#database.all<{ id: number; signal: string }>(query, run, last)) {
          last = id;
          deliver(JSON.parse(signal) as Signal, id);
        }
      } catch (error) {
        onFailure(error);
      }
    };
    if (this.#watchers.size === 0) this.#timer = setInterval(() => this.#poll(), POLL_MS);
    this.#watchers.set(run, { check, onFailure });
    check();
    const stop = () => {
      if (this.#watchers.delete(run) && this.#watchers.size === 0) clearInterval(this.#timer);
    };
    return { check, stop };
  }

  #poll(): void {
    try {
      const query = 'SELECT id, run FROM signals WHERE id > ? ORDER BY id';
      for (const { id, run } of this.#database.all<{ id: number; run: number }>(query, this.#polledUpTo)) {
        this.#polledUpTo = id;
        this.#watchers.get(run)?.check();
      }
    } catch (error) {
      for (const watcher of this.#watchers.values()) watcher.onFailure(error);
    }
  }
}

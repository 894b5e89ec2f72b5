import { History, type JournalEvent } from '../kernel/index.ts';
import { MachineError } from '../system/index.ts';
import type { Database } from './database.ts';

const SEGMENTS_PER_QUERY = 16;

/** A run's history as far as its journal has been read, so that no reader needs to start over. */
export class Replay {
  readonly #history = new History();
  readonly #database: Database;
  readonly #run: number;
  #segments = 0;

  constructor(database: Database, run: number) {
    this.#database = database;
    this.#run = run;
  }

  /** How many have been read. */
  get segments(): number {
    return this.#segments;
  }

  /** Reads on to the journal's end. After it has thrown, the history is of no use. */
  catchUp(onEvent?: (event: JournalEvent) => void): History {
    for (let rows = this.#nextRows(); rows.length > 0; rows = this.#nextRows()) {
      for (const { number, events } of rows) {
        if (number !== this.#segments++) throw this.#damage();
        this.#apply(events, onEvent);
      }
    }
    return this.#history;
  }

  #nextRows(): { number: number; events: string }[] {
    const query = 'SELECT number, events FROM segments WHERE run = ? AND number >= ? ORDER BY number LIMIT ?';
    return this.#database.all(query, this.#run, this.#segments, SEGMENTS_PER_QUERY);
  }

  /** A row may be JSON, and still make no sense. */
  #apply(row: string, onEvent?: (event: JournalEvent) => void): void {
    try {
      for (const event of JSON.parse(row) as JournalEvent[]) {
        this.#history.apply(event);
        onEvent?.(event);
      }
    } catch (cause) {
      throw this.#damage(cause);
    }
  }

  #damage(cause?: unknown): MachineError {
    const { name = 'a run', uid = '' } =
      this.#database.get<{ name: string; uid: string }>('SELECT name, uid FROM runs WHERE id = ?', this.#run) ?? {};
    const wayOut = `"windlass delete --force ${uid.slice(0, 8)}" removes the run`;
    return new MachineError(`the journal of ${name} in ${this.#database.path} is damaged; ${wayOut}`, { cause });
  }
}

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
  #damaged: MachineError | undefined;

  constructor(database: Database, run: number) {
    this.#database = database;
    this.#run = run;
  }

  /** How many have been read. */
  get segments(): number {
    return this.#segments;
  }

  /** Reads on to the journal's end, and adds the new events to `news`. Once it has met damage, it always throws. */
  catchUp(news?: JournalEvent[]): History {
    if (this.#damaged) throw this.#damaged;
    for (let rows = this.#nextRows(); rows.length > 0; rows = this.#nextRows()) {
      for (const { number, events } of rows) {
        if (number !== this.#segments++) throw this.#damage();
        this.#apply(events, news);
      }
    }
    return this.#history;
  }

  #nextRows(): { number: number; events: string }[] {
    const query = 'SELECT number, events FROM segments WHERE run = ? AND number >= ? ORDER BY number LIMIT ?';
    return this.#database.all(query, this.#run, this.#segments, SEGMENTS_PER_QUERY);
  }

  /** A row may be JSON, and still make no sense. */
  #apply(row: string, news?: JournalEvent[]): void {
    try {
      for (const event of JSON.parse(row) as JournalEvent[]) {
        this.#history.apply(event);
        news?.push(event);
      }
    } catch (cause) {
      throw this.#damage(cause);
    }
  }

  #damage(cause?: unknown): MachineError {
    const { name = 'a run', uid = '' } =
      this.#database.get<{ name: string; uid: string }>('SELECT name, uid FROM runs WHERE id = ?', this.#run) ?? {};
    const wayOut = `"windlass delete --force ${uid.slice(0, 8)}" removes the run`;
    const message = `the journal of ${name} in ${this.#database.path} is damaged; ${wayOut}`;
    return (this.#damaged = new MachineError(message, { cause }));
  }
}

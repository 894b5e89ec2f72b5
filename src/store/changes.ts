import type { Database } from './database.ts';

const POLL_MS = 100;

/** Tells which runs' journals have grown: at once for this process's commits, and by polling for those of others. */
export class Changes {
  readonly #database: Database;
  readonly #listeners = new Set<(run: number) => void>();
  #timer: NodeJS.Timeout | undefined;
  #dataVersion: number | undefined;
  #newest = 0;
  /** The last segment of each run that was unfinished or new at the last look. */
  #ends = new Map<number, number | null>();

  constructor(database: Database) {
    this.#database = database;
  }

  /** The listener may be called needlessly, and must not throw. Gives how to stop listening. */
  listen(listener: (run: number) => void, onFailure: (error: unknown) => void): () => void {
    if (this.#listeners.size === 0) {
      this.#newest = this.#database.get<{ id: number | null }>('SELECT max(id) AS id FROM runs')?.id ?? 0;
      this.#look();
      this.#timer = setInterval(() => {
        try {
          for (const run of this.#look()) this.tell(run);
        } catch (error) {
          onFailure(error);
        }
      }, POLL_MS).unref();
    }
    this.#listeners.add(listener);
    return () => {
      this.#listeners.delete(listener);
      if (this.#listeners.size === 0) clearInterval(this.#timer);
    };
  }

  tell(run: number): void {
    for (const listener of this.#listeners) listener(run);
  }

  #look(): number[] {
    // This counts only other connections' commits.
    const version = this.#database.get<{ data_version: number }>('PRAGMA data_version')?.data_version;
    if (version === this.#dataVersion) return [];
    this.#dataVersion = version;
    const query = `SELECT id, (SELECT max(number) FROM segments WHERE run = id) AS last
      FROM (SELECT id FROM runs WHERE phase IS NULL UNION SELECT id FROM runs WHERE id > ?)`;
    const rows = this.#database.all<{ id: number; last: number | null }>(query, this.#newest);
    const [before, now] = [this.#ends, new Map(rows.map(({ id, last }) => [id, last]))];
    this.#ends = now;
    for (const { id } of rows) this.#newest = Math.max(this.#newest, id);
    return [...new Set([...before.keys(), ...now.keys()])].filter((id) => before.get(id) !== now.get(id));
  }
}

import type { Database } from './database.ts';
import type { ListedRun } from './listing.ts';

const POLL_MS = 100;

/** `removed` is the run as it last was, if this process has just deleted it. */
type Listener = (run: number, removed?: ListedRun) => void;

/** Tells which runs' journals have grown: at once for this process's commits, and by polling for those of others. */
export class Changes {
  readonly #database: Database;
  /** By the run that they ask about, if it is only one. */
  readonly #listeners = new Map<number | undefined, Set<Listener>>();
  #timer: NodeJS.Timeout | undefined;
  #dataVersion: number | undefined;
  #deletions: { readonly version?: number; readonly count: number } = { count: 0 };
  #newest = 0;
  /** The last segment of each run that was unfinished or new at the last look. */
  #ends = new Map<number, number | null>();

  constructor(database: Database) {
    this.#database = database;
  }

  /** The listener may be called needlessly, and must not throw. Gives how to stop listening. */
  listen(listener: Listener, onFailure: (error: unknown) => void, only?: number): () => void {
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
    const listeners = this.#listeners.get(only) ?? new Set();
    this.#listeners.set(only, listeners.add(listener));
    return () => {
      if (listeners.delete(listener) && listeners.size === 0) this.#listeners.delete(only);
      if (this.#listeners.size === 0) clearInterval(this.#timer);
    };
  }

  tell(run: number, removed?: ListedRun): void {
    for (const only of [run, undefined]) this.#listeners.get(only)?.forEach((listener) => listener(run, removed));
  }

  /** Differs after another process has deleted a run, which no listener hears of if the run had finished. */
  deletions(): number {
    const version = this.#version();
    if (version !== this.#deletions.version) {
      // Ids are never used twice.
      const query = "SELECT seq - (SELECT count(*) FROM runs) AS count FROM sqlite_sequence WHERE name = 'runs'";
      this.#deletions = { version, count: this.#database.get<{ count: number }>(query)?.count ?? 0 };
    }
    return this.#deletions.count;
  }

  /** This counts only other connections' commits. */
  #version(): number | undefined {
    return this.#database.get<{ data_version: number }>('PRAGMA data_version')?.data_version;
  }

  #look(): number[] {
    const version = this.#version();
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

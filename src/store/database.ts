// The only file that knows the SQLite binding, whose API is that of Node's own `node:sqlite`.
import { DatabaseSync, type DatabaseSyncInstance, type StatementSyncInstance } from '@photostructure/sqlite';
import { errorMessage, MachineError } from '../system/index.ts';

type Parameter = string | number | null;

const SQLITE_BUSY = 5;

const NO_ROOM = 'if its disk is full, free some space';
const NO_ACCESS = 'it and its folder must be writable, even to read; WINDLASS_HOME chooses another place';
const DAMAGED = 'it is damaged; put back a copy, or move it and its -wal file aside to start with no history';
/** By SQLite's result code. */
const WAYS_OUT = new Map([
  [8, NO_ACCESS],
  [10, NO_ROOM],
  [11, DAMAGED],
  [13, 'free some space on its disk'],
  [14, NO_ACCESS],
  [26, DAMAGED],
]);

/** Any failure of SQLite comes out as a `MachineError` that names the file. */
export class Database {
  readonly path: string;
  readonly #connection: DatabaseSyncInstance;
  readonly #statements = new Map<string, StatementSyncInstance>();

  constructor(path: string, busyTimeoutMs: number) {
    this.path = path;
    this.#connection = this.#guarded(() => new DatabaseSync(path, { timeout: busyTimeoutMs }));
  }

  exec(script: string): void {
    this.#guarded(() => this.#connection.exec(script));
  }

  /** Gives the id of the last row inserted. */
  run(sql: string, ...parameters: Parameter[]): number {
    return this.#guarded(() => Number(this.#statement(sql).run(...parameters).lastInsertRowid));
  }

  get<Row>(sql: string, ...parameters: Parameter[]): Row | undefined {
    return this.all<Row>(sql, ...parameters)[0];
  }

  all<Row>(sql: string, ...parameters: Parameter[]): Row[] {
    return this.#guarded(() => this.#statement(sql).all(...parameters) as Row[]);
  }

  /** Takes the write lock first, since SQLite can't wait for it once a transaction has read. */
  transaction<T>(work: () => T): T {
    this.run('BEGIN IMMEDIATE');
    try {
      const result = work();
      this.run('COMMIT');
      return result;
    } finally {
      if (this.#connection.isTransaction) this.run('ROLLBACK');
    }
  }

  close(): void {
    this.#guarded(() => this.#connection.close());
  }

  #statement(sql: string): StatementSyncInstance {
    const statement = this.#statements.get(sql) ?? this.#connection.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }

  #guarded<T>(work: () => T): T {
    try {
      return work();
    } catch (cause) {
      const wayOut = WAYS_OUT.get(resultCodeOf(cause));
      throw new MachineError(`can't use ${this.path}: ${errorMessage(cause)}${wayOut ? `; ${wayOut}` : ''}`, { cause });
    }
  }
}

/** A commit then survives any death of the process. A power cut can lose the last ones, but corrupts nothing. */
export function useWriteAheadLog(database: Database, patienceMs: number): void {
  // Processes that race to switch a new file over are turned away at once, whatever the busy timeout.
  for (const giveUpAt = Date.now() + patienceMs; ;) {
    try {
      return database.exec(
        'PRAGMA synchronous = NORMAL; PRAGMA journal_mode = WAL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON',
      );
    } catch (error) {
      if (!isBusy(error) || Date.now() > giveUpAt) throw error;
    }
  }
}

/** Another connection holds a lock that this one needed. */
export function isBusy(error: unknown): boolean {
  return error instanceof Error && resultCodeOf(error.cause) === SQLITE_BUSY;
}

function resultCodeOf(cause: unknown): number {
  return ((cause as { errcode?: number } | undefined)?.errcode ?? 0) & 0xff;
}

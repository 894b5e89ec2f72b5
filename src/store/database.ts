// The only file that knows the SQLite binding, whose API is that of Node's own `node:sqlite`.
import { DatabaseSync, type DatabaseSyncInstance, type StatementSyncInstance } from '@photostructure/sqlite';
import { errorMessage, MachineError } from '../system/index.ts';

type Parameter = string | number | null;

const SQLITE_BUSY = 5;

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
      throw new MachineError(`can't use ${this.path}: ${errorMessage(cause)}`, { cause });
    }
  }
}

/** Another connection holds a lock that this one needed. */
export function isBusy(error: unknown): boolean {
  const cause = error instanceof Error ? (error.cause as { errcode?: number } | undefined) : undefined;
  return ((cause?.errcode ?? 0) & 0xff) === SQLITE_BUSY;
}

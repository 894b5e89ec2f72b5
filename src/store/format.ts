import { MachineError } from '../system/index.ts';
import type { Database } from './database.ts';
import { toFormat2 } from './format-2.ts';

export type Migration = (database: Database) => void;

/**
 * Entry n takes a store from format n to n + 1, and a new store runs them all. Released entries never change.
 * A change to the journal's events, a dialect's payloads, the launch record or the log file needs an entry too.
 */
export const MIGRATIONS: readonly Migration[] = [
  (database) =>
    database.exec(`
      CREATE TABLE runs (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        uid TEXT NOT NULL UNIQUE,
        name TEXT NOT NULL,
        namespace TEXT NOT NULL,
        dialect TEXT NOT NULL,
        kind TEXT NOT NULL,
        created_at INTEGER NOT NULL,
        finished_at INTEGER,
        phase TEXT,
        expires_at INTEGER
      ) STRICT;
      CREATE INDEX runs_by_name ON runs (name, id);
      CREATE INDEX runs_by_expiry ON runs (expires_at) WHERE expires_at IS NOT NULL;

      CREATE TABLE launches (
        run INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
        launch TEXT NOT NULL
      ) STRICT;

      CREATE TABLE sources (hash TEXT PRIMARY KEY, text TEXT NOT NULL) STRICT;
      CREATE TABLE run_sources (
        run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
        position INTEGER NOT NULL,
        name TEXT NOT NULL,
        hash TEXT NOT NULL REFERENCES sources,
        PRIMARY KEY (run, position)
      ) STRICT, WITHOUT ROWID;
      CREATE INDEX run_sources_by_hash ON run_sources (hash);

      CREATE TABLE segments (
        run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
        number INTEGER NOT NULL,
        events TEXT NOT NULL,
        PRIMARY KEY (run, number)
      ) STRICT;

      CREATE TABLE signals (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
        signal TEXT NOT NULL
      ) STRICT;
      CREATE INDEX signals_by_run ON signals (run, id);

      CREATE TABLE lock_tickets (
        ticket INTEGER PRIMARY KEY AUTOINCREMENT,
        run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE
      ) STRICT;
      CREATE INDEX lock_tickets_by_run ON lock_tickets (run);
      CREATE TABLE lock_claims (
        ticket INTEGER NOT NULL REFERENCES lock_tickets ON DELETE CASCADE,
        name TEXT NOT NULL,
        capacity INTEGER NOT NULL,
        priority INTEGER NOT NULL,
        held INTEGER NOT NULL,
        PRIMARY KEY (ticket, name)
      ) STRICT, WITHOUT ROWID;
      CREATE INDEX lock_queue ON lock_claims (name, held DESC, priority DESC, ticket);

      CREATE TABLE memo (
        cache TEXT NOT NULL,
        key TEXT NOT NULL,
        value TEXT NOT NULL,
        stored_at INTEGER NOT NULL,
        PRIMARY KEY (cache, key)
      ) STRICT;
    `),
  toFormat2,
];

/** Brings a store up to date, all at once or not at all, also when several processes race to do so. */
export function migrate(database: Database, migrations = MIGRATIONS): void {
  const pending = () => {
    const format = database.get<{ user_version: number }>('PRAGMA user_version')?.user_version ?? 0;
    if (format <= migrations.length) return migrations.slice(format);
    throw new MachineError(
      `${database.path} has format ${format}, and this windlass reads up to ${migrations.length}; ` +
        'upgrade windlass, or set WINDLASS_HOME to another folder',
    );
  };
  if (pending().length === 0) return;
  database.transaction(() => {
    for (const migration of pending()) migration(database);
    database.exec(`PRAGMA user_version = ${migrations.length}`);
  });
}

import { hash } from 'node:crypto';
import type { Phase } from '../kernel/index.ts';
import type { Database } from './database.ts';

export interface NewRun {
  readonly uid: string;
  readonly name: string;
  readonly namespace: string;
  readonly dialect: string;
  readonly kind: string;
  readonly createdAt: number;
}

export interface StoredRun extends NewRun {
  readonly id: number;
  readonly finishedAt: number | null;
  readonly phase: Phase | null;
}

/** All that a resume needs to build the same program again. */
export interface RunInput {
  readonly launch: unknown;
  readonly sources: readonly { readonly name: string; readonly text: string }[];
}

export const RUN_COLUMNS =
  'id, uid, name, namespace, dialect, kind, created_at AS createdAt, finished_at AS finishedAt, phase';
const SELECT = `SELECT ${RUN_COLUMNS} FROM runs`;
const SHORTEST_UID_PREFIX = 4;

/** The table of runs. */
export class Runs {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  add(run: NewRun, { launch, sources }: RunInput, owner: string | null = null): StoredRun {
    const database = this.#database;
    const { uid, name, namespace, dialect, kind, createdAt } = run;
    return database.transaction(() => {
      const insert =
        'INSERT INTO runs (uid, name, namespace, dialect, kind, created_at, owner) VALUES (?, ?, ?, ?, ?, ?, ?)';
      const id = database.run(insert, uid, name, namespace, dialect, kind, createdAt, owner);
      database.run('INSERT INTO launches VALUES (?, ?)', id, JSON.stringify(launch));
      this.#addSources(id, sources);
      return { ...run, id, finishedAt: null, phase: null };
    });
  }

  /** By `@latest`, by name (the newest, since names repeat), or by a start of its uid that no other has. */
  find(reference: string): StoredRun | undefined {
    if (reference === '@latest') return this.newest(1)[0];
    const named = this.#database.get<StoredRun>(`${SELECT} WHERE name = ? ORDER BY id DESC LIMIT 1`, reference);
    if (named || reference.length < SHORTEST_UID_PREFIX) return named;
    const matches = this.#database.all<StoredRun>(
      `${SELECT} WHERE uid >= ? AND uid < ? LIMIT 2`,
      reference,
      `${reference}~`,
    );
    return matches.length === 1 ? matches[0] : undefined;
  }

  unfinishedNamed(name: string): StoredRun[] {
    return this.#database.all<StoredRun>(`${SELECT} WHERE name = ? AND +phase IS NULL ORDER BY id`, name);
  }

  /** What to type for this run: its name, unless that means a newer one, or something to a shell. */
  referenceTo(run: StoredRun): string {
    return /^\w[\w.-]*$/.test(run.name) && this.find(run.name)?.id === run.id ? run.name : run.uid.slice(0, 8);
  }

  newest(count = -1): StoredRun[] {
    return this.#database.all<StoredRun>(`${SELECT} ORDER BY id DESC LIMIT ?`, count);
  }

  finishedBefore(time: number): StoredRun[] {
    return this.#database.all<StoredRun>(`${SELECT} WHERE finished_at < ? ORDER BY id`, time);
  }

  expired(now: number): StoredRun[] {
    return this.#database.all<StoredRun>(`${SELECT} WHERE expires_at <= ?`, now);
  }

  inputOf({ id }: StoredRun): RunInput {
    const row = this.#database.get<{ launch: string }>('SELECT launch FROM launches WHERE run = ?', id);
    const query = 'SELECT name, text FROM run_sources JOIN sources USING (hash) WHERE run = ? ORDER BY position';
    return { launch: JSON.parse(row?.launch ?? 'null') as unknown, sources: this.#database.all(query, id) };
  }

  replaceLaunch({ id }: StoredRun, launch: unknown): void {
    this.#database.run('UPDATE launches SET launch = ? WHERE run = ?', JSON.stringify(launch), id);
  }

  setOwner({ id }: StoredRun, owner: string | null): void {
    this.#database.run('UPDATE runs SET owner = ? WHERE id = ?', owner, id);
  }

  keepForEver({ id }: StoredRun): void {
    this.#database.run('UPDATE runs SET expires_at = NULL WHERE id = ?', id);
  }

  /** Call in a transaction. */
  replaceInput(run: StoredRun, { launch, sources }: RunInput): void {
    this.replaceLaunch(run, launch);
    this.#removeSources(run.id);
    this.#addSources(run.id, sources);
  }

  /** When its time to live is over, if it has one and has ended. */
  expiryOf({ id }: StoredRun): number | undefined {
    return (
      this.#database.get<{ at: number | null }>('SELECT expires_at AS at FROM runs WHERE id = ?', id)?.at ?? undefined
    );
  }

  /** Whether no run was started after it, not even one that has been deleted since. */
  wasStartedLast({ id }: StoredRun): boolean {
    return this.#database.get<{ seq: number }>("SELECT seq FROM sqlite_sequence WHERE name = 'runs'")?.seq === id;
  }

  remove({ id }: StoredRun): void {
    this.#database.transaction(() => {
      this.#removeSources(id);
      this.#database.run('DELETE FROM runs WHERE id = ?', id);
    });
  }

  #addSources(run: number, sources: RunInput['sources']): void {
    sources.forEach((source, position) => {
      const digest = hash('sha256', source.text);
      this.#database.run('INSERT OR IGNORE INTO sources VALUES (?, ?)', digest, source.text);
      this.#database.run('INSERT INTO run_sources VALUES (?, ?, ?, ?)', run, position, source.name, digest);
    });
  }

  #removeSources(run: number): void {
    const database = this.#database;
    const used = database.all<{ hash: string }>('SELECT hash FROM run_sources WHERE run = ?', run);
    database.run('DELETE FROM run_sources WHERE run = ?', run);
    for (const source of used) {
      database.run(
        'DELETE FROM sources WHERE hash = ? AND NOT EXISTS (SELECT 1 FROM run_sources WHERE hash = sources.hash)',
        source.hash,
      );
    }
  }
}

import { randomUUID } from 'node:crypto';
import type { Database } from './database.ts';

export interface DefinitionKey {
  readonly kind: string;
  /** Empty for a kind that belongs to none. */
  readonly namespace: string;
  readonly name: string;
}

export interface StoredDefinition extends DefinitionKey {
  readonly uid: string;
  /** Counts the changes to `resource`, from one. */
  readonly version: number;
  readonly createdAt: number;
  /** JSON, like `status`. */
  readonly resource: string;
  readonly status: string | null;
}

const SELECT = 'SELECT kind, namespace, name, uid, version, created_at AS createdAt, resource, status FROM definitions';
const KEY = 'kind = ? AND namespace = ? AND name = ?';

/** The templates, schedules and other definitions that a server has been given. Only that server writes them. */
export class Definitions {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  get({ kind, namespace, name }: DefinitionKey): StoredDefinition | undefined {
    return this.#database.get(`${SELECT} WHERE ${KEY}`, kind, namespace, name);
  }

  named(name: string): StoredDefinition[] {
    return this.#database.all(`${SELECT} WHERE name = ?`, name);
  }

  ofKind(kind: string, namespace?: string): StoredDefinition[] {
    if (namespace === undefined) return this.#database.all(`${SELECT} WHERE kind = ? ORDER BY namespace, name`, kind);
    return this.#database.all(`${SELECT} WHERE kind = ? AND namespace = ? ORDER BY name`, kind, namespace);
  }

  namespaces(): string[] {
    const query = "SELECT DISTINCT namespace FROM definitions WHERE namespace != ''";
    return this.#database.all<{ namespace: string }>(query).map(({ namespace }) => namespace);
  }

  /** Adds it, or makes it the next version of the one that is there. */
  put({ kind, namespace, name }: DefinitionKey, resource: string): void {
    const upsert = `INSERT INTO definitions VALUES (?, ?, ?, ?, 1, ?, ?, NULL)
      ON CONFLICT DO UPDATE SET version = version + 1, resource = excluded.resource WHERE resource != excluded.resource`;
    this.#database.run(upsert, kind, namespace, name, randomUUID(), Date.now(), resource);
  }

  setStatus({ kind, namespace, name }: DefinitionKey, status: string): void {
    this.#database.run(`UPDATE definitions SET status = ? WHERE ${KEY}`, status, kind, namespace, name);
  }

  remove({ kind, namespace, name }: DefinitionKey): void {
    this.#database.run(`DELETE FROM definitions WHERE ${KEY}`, kind, namespace, name);
  }
}

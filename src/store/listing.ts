// Finding runs among very many, at a cost that follows the number found and not the number stored.
import type { Phase } from '../kernel/index.ts';
import type { Database } from './database.ts';
import type { Labels } from './labels.ts';
import { RUN_COLUMNS, type StoredRun } from './runs.ts';

export interface ListedRun extends StoredRun {
  readonly labels: Labels;
  /** Who resumes it unasked. */
  readonly owner: string | null;
}

/** What is known of every run that is sought. Each list holds alternatives. */
export interface Clues {
  readonly namespace?: string;
  readonly kinds?: readonly string[];
  readonly phases?: readonly (Phase | null)[];
  /** Of each list of `key` or `key=value`, the run has one. */
  readonly labels?: readonly (readonly string[])[];
  readonly name?: string;
  readonly partOfName?: string;
  readonly createdAfter?: number;
  readonly createdBefore?: number;
}

/** Gives up to `count` ids below `below`, highest first. */
type Index = (below: number, count: number) => number[];

const LARGEST_BATCH = 2048;
const MOST_TRIGRAMS = 12;
const SELECT = `SELECT ${RUN_COLUMNS}, labels, owner FROM runs`;

export class Listing {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  withId(id: number): ListedRun | undefined {
    return this.#rows('WHERE id = ?', id)[0];
  }

  withUid(uid: string): ListedRun | undefined {
    return this.#rows('WHERE uid = ?', uid)[0];
  }

  /** The newest, since the command line lets names repeat. */
  named(name: string, namespace: string, kind?: string): ListedRun | undefined {
    const condition = 'WHERE name = ? AND +namespace = ? AND +kind = coalesce(?, kind) ORDER BY id DESC LIMIT 1';
    return this.#rows(condition, name, namespace, kind ?? null)[0];
  }

  /**
   * Batches of runs, newest first, among which are all that fit the clues: the caller sifts them. Each batch comes
   * from whichever index then reaches furthest back, so the rarest clue sets the pace.
   */
  *candidates(clues: Clues, below = Number.MAX_SAFE_INTEGER, firstCount = 64): Generator<ListedRun[]> {
    const indexes = this.#indexesFor(clues);
    const { createdAfter, createdBefore } = clues;
    if (createdBefore !== undefined) below = Math.min(below, this.#bound('max', '<', createdBefore, 0) + 1);
    for (let count = Math.min(firstCount, LARGEST_BATCH); ; count = Math.min(2 * count, LARGEST_BATCH)) {
      const reach = (ids: readonly number[]) => ids[count - 1] ?? -1 / (ids.length + 1);
      const ids = indexes.map((index) => index(below, count)).reduce((a, b) => (reach(b) < reach(a) ? b : a));
      const runs = this.#rows('WHERE id IN (SELECT value FROM json_each(?)) ORDER BY id DESC', JSON.stringify(ids));
      yield runs;
      below = ids[count - 1] ?? 0;
      const isPast = createdAfter !== undefined && runs.some(({ createdAt }) => createdAt < createdAfter);
      if (below <= (isPast ? this.#bound('min', '>=', createdAfter, Infinity) : 0)) return;
    }
  }

  namespaces(): string[] {
    const found: string[] = [];
    const next = (after: string) =>
      this.#database.get<{ next: string | null }>('SELECT min(namespace) AS next FROM runs WHERE namespace > ?', after);
    for (let at = next('')?.next; at; at = next(at)?.next) found.push(at);
    return found;
  }

  /** Every `key=value` in use, sorted. */
  labels(namespace?: string): string[] {
    const query = `SELECT DISTINCT term FROM run_labels JOIN runs ON id = run
      WHERE instr(term, '=') AND namespace = coalesce(?, namespace) ORDER BY term`;
    return this.#database.all<{ term: string }>(query, namespace ?? null).map(({ term }) => term);
  }

  #indexesFor({ namespace, kinds, phases, labels = [], name, partOfName = '' }: Clues): Index[] {
    const index =
      (table: string, id: string, condition: string, alternatives: readonly (string | null)[]): Index =>
      (below, count) => {
        const query = `SELECT ${id} AS id FROM ${table} WHERE ${condition} AND ${id} < ? ORDER BY ${id} DESC LIMIT ?`;
        const rows = alternatives.flatMap((value) => this.#database.all<{ id: number }>(query, value, below, count));
        return [...new Set(rows.map((row) => row.id))].sort((a, b) => b - a).slice(0, count);
      };
    const column = (name: string, values: readonly (string | null)[] | undefined) =>
      values ? [index('runs', 'id', `${name} IS ?`, values)] : [];
    const trigrams = trigramsOf(partOfName);
    // A text too short for a trigram is sought row by row, which SQLite does a hundred times faster than the caller.
    const scan = index('runs', 'id', 'instr(name, ?)', [partOfName]);
    const byName = trigrams ? index('run_names', 'rowid', 'run_names MATCH ?', [trigrams]) : scan;
    const indexes = [
      ...column('name', name === undefined ? undefined : [name]),
      ...column('namespace', namespace === undefined ? undefined : [namespace]),
      ...column('kind', kinds),
      ...column('phase', phases),
      ...labels.map((terms) => index('run_labels', 'run', 'term = ?', terms)),
      ...(partOfName ? [byName] : []),
    ];
    return indexes.length > 0 ? indexes : [scan];
  }

  /** Ids follow the clock only as far as the clock has never been set back, so the end of a period has to be sought. */
  #bound(end: 'min' | 'max', sign: '<' | '>=', time: number, otherwise: number): number {
    const query = `SELECT ${end}(+id) AS id FROM runs INDEXED BY runs_by_creation WHERE created_at ${sign} ?`;
    return this.#database.get<{ id: number | null }>(query, time)?.id ?? otherwise;
  }

  #rows(condition: string, ...parameters: (string | number | null)[]): ListedRun[] {
    return this.#database
      .all<Omit<ListedRun, 'labels'> & { labels: string }>(`${SELECT} ${condition}`, ...parameters)
      .map((row) => ({ ...row, labels: JSON.parse(row.labels) as Labels }));
  }
}

/** A full-text query for names that hold the text's last trigrams, since names differ most at their ends. */
function trigramsOf(text: string): string {
  const trigrams = Array.from(text.matchAll(/(?=([ -~]{3}))/g), ([, trigram = '']) => trigram);
  return trigrams
    .slice(-MOST_TRIGRAMS)
    .map((trigram) => `"${trigram.replaceAll('"', '""')}"`)
    .join(' AND ');
}

import { History, ROOT_KEY, type Journal, type JournalEvent } from '../kernel/index.ts';
import { MachineError } from '../system/index.ts';
import type { Database } from './database.ts';
import { labelsIn, setLabels } from './labels.ts';

export interface Retention {
  readonly succeeded?: number;
  readonly failed?: number;
}

const SEGMENTS_PER_QUERY = 64;
const ROW_CHARACTERS = 2 ** 18;

/** How far a reader has come. */
export interface JournalCursor {
  segment: number;
}

/** The events from the cursor on, which it moves along. */
export function* readJournal(
  database: Database,
  run: number,
  cursor: JournalCursor = { segment: 0 },
): Generator<JournalEvent> {
  for (;;) {
    const rows = database.all<{ number: number; events: string }>(
      'SELECT number, events FROM segments WHERE run = ? AND number >= ? ORDER BY number LIMIT ?',
      run,
      cursor.segment,
      SEGMENTS_PER_QUERY,
    );
    if (rows.some(({ number }, index) => number !== cursor.segment + index)) throw damagedJournal(database, run);
    cursor.segment += rows.length;
    for (const { events } of rows) yield* parseRow(events, database, run);
    if (rows.length < SEGMENTS_PER_QUERY) return;
  }
}

/** The caller must hold the run's writer lock. The run's row learns of its end in the same commit as the journal. */
export function openJournal(database: Database, run: number, ttlMs: Retention, onCommit: () => void): Journal {
  const last = database.get<{ number: number | null }>('SELECT max(number) AS number FROM segments WHERE run = ?', run);
  let next = (last?.number ?? -1) + 1;
  const insert = (events: string) => database.run('INSERT INTO segments VALUES (?, ?, ?)', run, next++, events);
  return {
    read: () => readJournal(database, run),
    async append(segment) {
      database.transaction(() => {
        for (const events of rowsOf(segment)) insert(events);
        const labels = labelsIn(segment);
        if (labels) setLabels(database, run, labels);
        const end = segment.findLast((event) => event.type === 'end' && event.key === ROOT_KEY);
        if (end?.type !== 'end') return;
        const { phase } = end.outcome;
        const keepMs = phase === 'failed' || phase === 'error' ? ttlMs.failed : ttlMs.succeeded;
        const expiresAt = keepMs === undefined ? null : Math.round(end.at + keepMs);
        database.run(
          'UPDATE runs SET finished_at = ?, phase = ?, expires_at = ? WHERE id = ?',
          end.at,
          phase,
          expiresAt,
          run,
        );
      });
      onCommit();
    },
  };
}

/** Call in a transaction, holding the run's writer lock. Signals that were sent to the last generation go with it. */
export function openGeneration(database: Database, run: number, segment: readonly JournalEvent[]): void {
  const insert = 'INSERT INTO segments SELECT run, max(number) + 1, ? FROM segments WHERE run = ?';
  for (const events of rowsOf(segment)) database.run(insert, events, run);
  const labels = labelsIn(segment);
  if (labels) setLabels(database, run, labels);
  database.run('UPDATE runs SET finished_at = NULL, phase = NULL, expires_at = NULL WHERE id = ?', run);
  database.run('DELETE FROM signals WHERE run = ?', run);
}

/** Cut by size, since one commit may hold more than the longest string that Node can make. */
function* rowsOf(segment: readonly JournalEvent[]): Generator<string> {
  let row = '';
  for (const event of segment) {
    const text = JSON.stringify(event);
    if (row !== '' && row.length + text.length > ROW_CHARACTERS) {
      yield `[${row}]`;
      row = '';
    }
    row += row === '' ? text : `,${text}`;
  }
  yield `[${row}]`;
}

function parseRow(events: string, database: Database, run: number): JournalEvent[] {
  try {
    return JSON.parse(events) as JournalEvent[];
  } catch (cause) {
    throw damagedJournal(database, run, cause);
  }
}

/** A row may be JSON, and still make no sense. */
export function readHistory(database: Database, run: number): History {
  try {
    return new History(readJournal(database, run));
  } catch (cause) {
    throw cause instanceof MachineError ? cause : damagedJournal(database, run, cause);
  }
}

function damagedJournal(database: Database, run: number, cause?: unknown): MachineError {
  const { name = 'a run', uid = '' } =
    database.get<{ name: string; uid: string }>('SELECT name, uid FROM runs WHERE id = ?', run) ?? {};
  const wayOut = `"windlass delete --force ${uid.slice(0, 8)}" removes the run`;
  return new MachineError(`the journal of ${name} in ${database.path} is damaged; ${wayOut}`, { cause });
}

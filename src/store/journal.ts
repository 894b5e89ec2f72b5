import { ROOT_KEY, type Journal, type JournalEvent } from '../kernel/index.ts';
import type { Database } from './database.ts';
import { labelsIn, setLabels } from './labels.ts';

export interface Retention {
  readonly succeeded?: number;
  readonly failed?: number;
}

const ROW_CHARACTERS = 2 ** 18;

/** The caller must hold the run's writer lock. The run's row learns of its end in the same commit as the journal. */
export function journalWriter(
  database: Database,
  run: number,
  ttlMs: Retention,
  onCommit: () => void,
): Journal['append'] {
  const last = database.get<{ number: number | null }>('SELECT max(number) AS number FROM segments WHERE run = ?', run);
  let next = (last?.number ?? -1) + 1;
  const insert = (events: string) => database.run('INSERT INTO segments VALUES (?, ?, ?)', run, next++, events);
  return async (segment) => {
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

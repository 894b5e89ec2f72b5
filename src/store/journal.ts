import { ROOT_KEY, type Journal, type JournalEvent } from '../kernel/index.ts';
import type { Database } from './database.ts';

export interface Retention {
  readonly succeeded?: number;
  readonly failed?: number;
}

const SEGMENTS_PER_QUERY = 256;

export function* readJournal(database: Database, run: number): Generator<JournalEvent> {
  for (let next = 0; ; next += SEGMENTS_PER_QUERY) {
    const rows = database.all<{ events: string }>(
      'SELECT events FROM segments WHERE run = ? AND number >= ? ORDER BY number LIMIT ?',
      run,
      next,
      SEGMENTS_PER_QUERY,
    );
    for (const { events } of rows) yield* JSON.parse(events) as JournalEvent[];
    if (rows.length < SEGMENTS_PER_QUERY) return;
  }
}

/** The caller must hold the run's writer lock. The run's row learns of its end in the same commit as the journal. */
export function openJournal(database: Database, run: number, ttlMs: Retention): Journal {
  const last = database.get<{ number: number | null }>('SELECT max(number) AS number FROM segments WHERE run = ?', run);
  let next = (last?.number ?? -1) + 1;
  const insert = (events: readonly JournalEvent[]) =>
    database.run('INSERT INTO segments VALUES (?, ?, ?)', run, next++, JSON.stringify(events));
  return {
    read: () => readJournal(database, run),
    async append(segment) {
      database.transaction(() => {
        for (const events of chunks(segment)) insert(events);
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
    },
  };
}

/** Keeps each row's JSON well under the longest string that Node can hold, even with large outputs. */
function* chunks(segment: readonly JournalEvent[]): Generator<readonly JournalEvent[]> {
  const EVENTS_PER_ROW = 32;
  for (let start = 0; start < segment.length; start += EVENTS_PER_ROW)
    yield segment.slice(start, start + EVENTS_PER_ROW);
}

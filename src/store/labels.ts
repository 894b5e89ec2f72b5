import { ROOT_KEY, type JournalEvent, type NamedValue } from '../kernel/index.ts';
import type { Database } from './database.ts';

export type Labels = Readonly<Record<string, string>>;

/**
 * The run's labels, if these events tell them. They are in the root's `info.labels` where they are known at the start,
 * and in its fact `labels` where they have to be computed.
 */
export function labelsIn(events: readonly JournalEvent[]): Labels | undefined {
  let labels: Labels | undefined;
  for (const event of events) {
    if (!('key' in event) || event.key !== ROOT_KEY) continue;
    if (event.type === 'start') labels = (event.info as { labels?: Labels } | undefined)?.labels ?? labels;
    if (event.type === 'fact' && event.name === 'labels')
      labels = Object.fromEntries((event.value as NamedValue[]).map(({ name, value }) => [name, value]));
  }
  return labels;
}

/** Call in a transaction. Each label is indexed twice: as `key=value`, and as `key` for selectors that take any value. */
export function setLabels(database: Database, run: number, labels: Labels): void {
  database.run('UPDATE runs SET labels = ? WHERE id = ?', JSON.stringify(labels), run);
  database.run('DELETE FROM run_labels WHERE run = ?', run);
  for (const term of Object.entries(labels).flatMap(([key, value]) => [key, `${key}=${value}`]))
    database.run('INSERT OR IGNORE INTO run_labels VALUES (?, ?)', term, run);
}

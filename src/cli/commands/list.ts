import { waitsForSomeone } from '../../engine/approvals.ts';
import { withStore } from '../../engine/index.ts';
import type { Store, StoredRun } from '../../store/index.ts';
import { printable } from '../../text/index.ts';
import { EXIT } from '../exit-status.ts';
import type { OutputFormat } from '../options.ts';
import { printData } from '../terminal/data.ts';
import { formatElapsed } from '../terminal/elapsed.ts';

export function list(options: { readonly limit?: number; readonly output?: OutputFormat }): Promise<number> {
  return withStore(async (store) => {
    const runs = store.runs.newest(options.limit).map((run) => ({ ...run, status: statusOf(store, run) }));
    if (options.output) await printData(runs.map(asData), options.output);
    else if (runs.length === 0) process.stderr.write('There are no runs yet.\n');
    else process.stdout.write(asTable(runs));
    return EXIT.succeeded;
  });
}

type Listed = StoredRun & { readonly status: string };

function statusOf(store: Store, run: StoredRun): string {
  const { phase, uid } = run;
  if (phase !== null) return phase === 'succeeded' ? 'Succeeded' : 'Failed';
  if (!store.isLive(uid)) return 'Interrupted';
  return waitsForSomeone(store.historyOf(run)) ? 'Suspended' : 'Running';
}

function asData({ name, namespace, uid, kind, status, createdAt, finishedAt }: Listed) {
  const time = (at: number | null) => (at === null ? undefined : new Date(at).toISOString());
  return { name, namespace, uid, kind, status, startedAt: time(createdAt), finishedAt: time(finishedAt) };
}

function asTable(runs: readonly Listed[]): string {
  const now = Date.now();
  const heading = ['NAME', 'KIND', 'STATUS', 'AGE', 'TOOK', 'ID'];
  const rows = runs.map(({ name, kind, status, createdAt, finishedAt, uid }) => {
    const took = finishedAt === null ? '-' : formatElapsed(finishedAt - createdAt);
    return [printable(name), kind, status, formatElapsed(now - createdAt), took, uid.slice(0, 8)];
  });
  const widths = heading.map((title, column) =>
    rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), title.length),
  );
  const line = (cells: string[]) => cells.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('   ');
  return [heading, ...rows].map((cells) => `${line(cells).trimEnd()}\n`).join('');
}

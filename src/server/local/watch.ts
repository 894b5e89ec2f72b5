import { setTimeout as delay } from 'node:timers/promises';
import type { ListedRun, Store } from '../../store/index.ts';
import type { RunChange, RunFilter, RunSummary } from '../backend.ts';
import { RECHECK_MS } from './news.ts';
import { search, summaryIfWanted } from './search.ts';
import type { Summaries } from './states.ts';

/** Changes are gathered for this long, so that a busy run costs a watcher little. */
const GATHER_MS = 50;
const PAGE = 200;

/** A slow reader costs an entry for each run that changed, however often it did. */
export async function* watchRuns(
  store: Store,
  summaries: Summaries,
  filter: RunFilter,
  { signal, onlyChanges }: { readonly signal: AbortSignal; readonly onlyChanges?: boolean },
): AsyncGenerator<RunChange> {
  /** Ids only grow, so a run above this one is new to the reader. */
  let newest = store.runs.newest(1)[0]?.id ?? 0;
  const changed = new Map<number, ListedRun | undefined>();
  let failure: { readonly error: unknown } | undefined;
  const stopListening = store.changes.listen(
    (id, removed) => changed.set(id, removed ?? changed.get(id)),
    (error) => (failure = { error }),
  );
  /** The unfinished runs that match, as the reader last heard of them. */
  const going = new Map<number, RunSummary>();

  const changeOf = (id: number, removed: ListedRun | undefined): RunChange | undefined => {
    const [before, stored] = [going.get(id), store.listing.withId(id)];
    const run = stored && summaryIfWanted(summaries, stored, filter);
    if (run && run.finishedAt === undefined) going.set(id, run);
    else going.delete(id);
    const isNew = id > newest;
    if (run) newest = Math.max(newest, id);
    if (run) return { type: isNew ? 'added' : 'modified', run };
    const last = before ?? (removed && summaryIfWanted(summaries, removed, filter));
    return last && { type: 'deleted', run: last };
  };

  try {
    for (const stored of [...store.listing.candidates({ phases: [null] })].flat()) {
      const run = summaryIfWanted(summaries, stored, filter);
      if (run) going.set(stored.id, run);
    }
    for (let after: string | undefined, more = !onlyChanges; more && !signal.aborted; more = after !== undefined) {
      const page = await search(store, summaries, filter, { limit: PAGE, after });
      for (const run of page.items) yield { type: 'added', run };
      after = page.next;
    }
    for (let checkedAt = Date.now(); !signal.aborted; await delay(GATHER_MS)) {
      if (failure) throw failure.error;
      if (Date.now() - checkedAt > RECHECK_MS) {
        checkedAt = Date.now();
        for (const [id, { uid, state }] of going) {
          if (summaries.isLive({ id, uid }) === (state === 'interrupted')) changed.set(id, changed.get(id));
        }
      }
      const batch = [...changed].sort(([a], [b]) => a - b);
      changed.clear();
      for (const [id, removed] of batch) {
        const change = changeOf(id, removed);
        if (change) yield change;
      }
    }
  } finally {
    stopListening();
  }
}

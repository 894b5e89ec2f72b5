import { setTimeout as delay } from 'node:timers/promises';
import type { ListedRun, Store } from '../../store/index.ts';
import type { RunChange, RunFilter, RunSummary } from '../backend.ts';
import { RECHECK_MS } from './news.ts';
import { search, summaryIfWanted } from './search.ts';
import type { Summaries } from './summaries.ts';

/** Changes are gathered for this long, so that a busy run costs a watcher little. */
const GATHER_MS = 50;
const PAGE = 200;
/** Another process deletes a run without a trace, so to tell of that a watch keeps this many that have finished. */
const MOST_FINISHED = 2000;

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
  /** The latest of the others by uid, oldest first. */
  const finished = new Map<string, RunSummary>();
  let deletions = store.changes.deletions();

  const remember = (run: RunSummary) => {
    finished.set(run.uid, run);
    const [oldest] = finished.keys();
    if (oldest !== undefined && finished.size > MOST_FINISHED) finished.delete(oldest);
  };

  const vanished = (): RunSummary[] => {
    const before = deletions;
    deletions = store.changes.deletions();
    const gone = deletions === before ? [] : [...finished.values()].filter(({ uid }) => !store.listing.withUid(uid));
    for (const { uid } of gone) finished.delete(uid);
    return gone;
  };

  const isWaiting = ({ uid }: RunSummary) => [...changed.values()].some((removed) => removed?.uid === uid);

  const changeOf = (id: number, removed: ListedRun | undefined): RunChange | undefined => {
    const [before, stored] = [going.get(id), store.listing.withId(id)];
    const run = stored && summaryIfWanted(summaries, stored, filter);
    if (run && run.finishedAt === undefined) going.set(id, run);
    else going.delete(id);
    finished.delete((stored ?? removed)?.uid ?? '');
    if (run?.finishedAt !== undefined) remember(run);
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
    const latest: RunSummary[] = [];
    for (let after: string | undefined, more = true; more && !signal.aborted; more = after !== undefined) {
      const page = await search(store, summaries, filter, { limit: PAGE, after });
      if (latest.length < MOST_FINISHED) latest.push(...page.items.filter((run) => run.finishedAt !== undefined));
      if (onlyChanges) break;
      for (const run of page.items) yield { type: 'added', run };
      after = page.next;
    }
    latest.splice(0).toReversed().forEach(remember);
    for (let checkedAt = Date.now(); !signal.aborted; await delay(GATHER_MS)) {
      if (failure) throw failure.error;
      const isDue = Date.now() - checkedAt > RECHECK_MS;
      if (isDue) {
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
      // A deletion that is waiting to be told would otherwise be told twice.
      if (isDue) for (const run of vanished()) if (!isWaiting(run)) yield { type: 'deleted', run };
    }
  } finally {
    stopListening();
  }
}

import { ApiError, inform } from '../../kubernetes/index.ts';
import type { RunChange, RunFilter } from '../../server/backend.ts';
import { headMeets, stateMeets } from '../../server/filter.ts';
import { onAbort } from '../../system/index.ts';
import type { RunObject } from '../kinds/kind.ts';
import type { Caller } from './caller.ts';
import { shelvesFor, WHOLE_RUNS } from './listing.ts';
import { refuse } from './refusals.ts';
import { kindOf } from './summaries.ts';

/** The caller's own watches, which end with their rights. A run that stops matching is deleted, as in Kubernetes. */
export async function* watchRuns(
  caller: Caller,
  filter: RunFilter,
  { signal, onlyChanges }: { readonly signal: AbortSignal; readonly onlyChanges: boolean },
): AsyncGenerator<RunChange> {
  const shelves = await shelvesFor(caller, filter);
  const name = await soleName(caller, filter);
  const over = new AbortController();
  const unlink = onAbort(signal, () => over.abort());
  const pending = new Map<string, RunChange>();
  const matching = new Set<string>();
  let wake = () => {};
  let refusal: ApiError | undefined;
  onAbort(over.signal, () => wake());

  const hear = (object: RunObject, isThere: boolean, isNews: boolean) => {
    const run = caller.directory.note(object);
    const [was, is] = [matching.has(run.uid), isThere && headMeets(filter, run) && stateMeets(filter, run)];
    if (is) matching.add(run.uid);
    else matching.delete(run.uid);
    if (!isNews || (!was && !is)) return;
    const isNew = !was || pending.get(run.uid)?.type === 'added';
    pending.set(run.uid, { type: !is ? 'deleted' : isNew ? 'added' : 'modified', run });
    wake();
  };
  for (const { objects } of shelves) {
    let isNews = !onlyChanges;
    const { synced } = inform(objects, {
      labelSelector: name === undefined ? WHOLE_RUNS : undefined,
      fieldSelector: name === undefined ? undefined : `metadata.name=${name}`,
      signal: over.signal,
      trim: ({ apiVersion, kind, metadata }) => ({ apiVersion, kind, metadata: { ...metadata, annotations: {} } }),
      onChange: (object) => hear(object, true, isNews),
      onDelete: (object) => hear(object, false, true),
      onError(error) {
        if (!(error instanceof ApiError) || ![401, 403, 404].includes(error.status)) return;
        refusal = error;
        over.abort();
      },
    });
    void synced.then(() => (isNews = true));
  }
  try {
    while (!over.signal.aborted) {
      const [change] = pending.values();
      if (change) pending.delete(change.run.uid);
      if (change) yield change;
      else await new Promise<void>((resolve) => (wake = resolve));
    }
    if (refusal) refuse(refusal);
  } finally {
    unlink();
    over.abort();
  }
}

/** Narrows a watch to the run with a uid. A refusal would repeat its name, so the caller must have the right. */
async function soleName(caller: Caller, { uid }: RunFilter): Promise<string | undefined> {
  const run = uid === undefined ? undefined : caller.directory.addressOf(uid);
  return run && (await caller.mayOn('get', kindOf(run), run.namespace, run.name)) ? run.name : undefined;
}

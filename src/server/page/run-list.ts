import { setTimeout as delay } from 'node:timers/promises';
import type { RunBackend, RunFilter } from '../backend.ts';
import { isRunKind } from '../kinds.ts';
import { parseSelector } from '../selectors.ts';
import { headOf } from './run-head.ts';
import type { RunList, RunState } from './wire.ts';

const PAGE_SIZE = 50;
const PAUSE_MS = 250;

const STATES = new Map<string, RunState[]>([
  ['active', ['pending', 'running', 'suspended', 'interrupted']],
  ['suspended', ['suspended']],
  ['failed', ['failed', 'error']],
  ['succeeded', ['succeeded']],
]);

export function filterOf(query: Readonly<Record<string, string | undefined>>): RunFilter {
  const { name, namespace, kind = '', state = '', labels } = query;
  return {
    namespace: namespace || undefined,
    kinds: isRunKind(kind) ? [kind] : undefined,
    states: STATES.get(state),
    labels: parseSelector(labels),
    name: name ? { match: 'contains', text: name } : undefined,
  };
}

export async function pageOf(runs: RunBackend, filter: RunFilter, after: string | undefined): Promise<RunList> {
  const { items, next } = await runs.list(filter, { limit: PAGE_SIZE, after });
  return { runs: items.map(headOf), next, now: Date.now() };
}

/** The page again whenever it has changed. However many runs change at once, it is listed a few times a second. */
export async function* followPage(
  runs: RunBackend,
  { filter, after, first }: { readonly filter: RunFilter; readonly after?: string; readonly first: RunList },
  signal: AbortSignal,
): AsyncGenerator<RunList> {
  // The first round catches what changed before the watch began.
  let isStale = true;
  let failure: { readonly error: unknown } | undefined;
  // A run that leaves the filter's states changes the page too.
  const changes = runs.watch({ namespace: filter.namespace }, signal, { onlyChanges: true });
  const listen = async () => {
    for await (const _ of changes) isStale = true;
  };
  listen().catch((error: unknown) => (failure = { error }));
  const textOf = (page: RunList) => JSON.stringify([page.runs, page.next]);
  yield first;
  for (let last = first; !signal.aborted;) {
    await delay(PAUSE_MS);
    if (failure) throw failure.error;
    if (!isStale) continue;
    isStale = false;
    const page = await pageOf(runs, filter, after);
    if (textOf(page) !== textOf(last)) yield page;
    last = page;
  }
}

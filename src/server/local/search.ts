import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Clues, ListedRun, Store } from '../../store/index.ts';
import type { Page, PageRequest, RunFilter, RunState, RunSummary } from '../backend.ts';
import { headMeets, stateMeets } from '../filter.ts';
import { Refusal } from '../refusal.ts';
import type { Summaries } from './summaries.ts';

const PHASES: Readonly<Record<RunState, NonNullable<Clues['phases']>>> = {
  pending: [null],
  running: [null],
  suspended: [null],
  interrupted: [null],
  succeeded: ['succeeded', 'skipped'],
  failed: ['failed'],
  error: ['error'],
};

/** A page starts below the id of the last run on the one before, so new runs never shift it. */
export async function search(
  store: Store,
  summaries: Summaries,
  filter: RunFilter,
  { limit = Infinity, after }: PageRequest = {},
): Promise<Page<RunSummary>> {
  if (after !== undefined && !/^\d{1,15}$/.test(after))
    throw new Refusal('invalid', `"${after}" is not where a page ended`);
  const batches =
    filter.uid === undefined
      ? store.listing.candidates(cluesIn(filter), after === undefined ? undefined : Number(after), limit + 1)
      : [[store.listing.withUid(filter.uid) ?? []].flat()];
  const items: RunSummary[] = [];
  let last: number | undefined;
  for (const batch of batches) {
    for (const run of batch) {
      const summary = summaryIfWanted(summaries, run, filter);
      if (!summary) continue;
      if (items.length >= limit) return { items, next: String(last) };
      items.push(summary);
      last = run.id;
    }
    await nextTurn();
  }
  return { items };
}

export function summaryIfWanted(summaries: Summaries, run: ListedRun, filter: RunFilter): RunSummary | undefined {
  const { namespace = run.namespace, kinds } = filter;
  const isOfKind = kinds?.some((kind) => kind === run.kind) ?? true;
  if (run.namespace !== namespace || !isOfKind || !headMeets(filter, run)) return undefined;
  // Last, since the state costs more to know.
  const summary = summaries.of(run);
  return stateMeets(filter, summary) ? summary : undefined;
}

function cluesIn({ namespace, kinds, states, labels = [], name, createdAfter, ...rest }: RunFilter): Clues {
  const createdBefore = Math.min(rest.createdBefore ?? Infinity, rest.finishedBefore ?? Infinity);
  return {
    namespace,
    kinds,
    phases: states && [...new Set(states.flatMap((state) => PHASES[state]))],
    labels: labels
      .filter(({ operator }) => operator !== 'absent' && operator !== 'notin')
      .map(({ key, operator, values }) => (operator === 'in' ? values.map((value) => `${key}=${value}`) : [key])),
    name: name?.match === 'exact' ? name.text : undefined,
    partOfName: name?.match === 'prefix' || name?.match === 'contains' ? name.text : undefined,
    createdAfter,
    createdBefore: Number.isFinite(createdBefore) ? createdBefore : undefined,
  };
}

import type { RunFilter, RunSummary } from './backend.ts';
import { matches } from './selectors.ts';

type Head = Pick<RunSummary, 'uid' | 'name' | 'namespace' | 'labels' | 'createdAt'>;

/** By what a run's metadata tells. Kinds and the namespace are for a backend to choose where it looks. */
export function headMeets(filter: RunFilter, { uid, name, namespace, labels, createdAt }: Head): boolean {
  const { createdAfter = -Infinity, createdBefore = Infinity } = filter;
  return (
    namespace !== filter.otherThanNamespace &&
    (filter.uid ?? uid) === uid &&
    createdAt >= createdAfter &&
    createdAt < createdBefore &&
    (!filter.name || hasName(name, filter.name)) &&
    matches(filter.labels ?? [], labels)
  );
}

export function stateMeets({ states, finishedBefore }: RunFilter, { state, finishedAt = Infinity }: RunSummary) {
  return (states?.includes(state) ?? true) && (finishedBefore === undefined || finishedAt < finishedBefore);
}

function hasName(name: string, { match, text }: NonNullable<RunFilter['name']>): boolean {
  if (match === 'prefix') return name.startsWith(text);
  if (match === 'contains') return name.includes(text);
  return (name === text) === (match === 'exact');
}

import type { RunIdentity } from '../../dialect/index.ts';
import { holdsLocks, type NodeRecord } from '../../kernel/index.ts';
import type { JsonObject } from '../../manifests/index.ts';
import { recorded } from '../model/journal.ts';
import type { GraphNode } from './graph.ts';

function locksOf(record: NodeRecord | undefined): string[] {
  return record && !record.outcome ? (recorded(record, 'locks')?.map(({ name }) => name) ?? []) : [];
}

/** A node's `synchronizationStatus`. */
export function waitStatusOf(record: NodeRecord): JsonObject | undefined {
  const [waiting] = holdsLocks(record) ? [] : locksOf(record);
  return waiting === undefined ? undefined : { waiting };
}

/** The locks that the run holds or waits for. Of their holders it knows only its own. */
export function synchronizationOf(
  run: RunIdentity,
  root: NodeRecord | undefined,
  nodes: readonly GraphNode[],
): JsonObject | undefined {
  const [holding, waiting] = [new Map<string, string[]>(), new Set<string>()];
  for (const { id, record } of [{ id: undefined, record: root }, ...nodes]) {
    for (const name of locksOf(record)) {
      const holder = [run.namespace, run.name, id ?? []].flat().join('/');
      if (record && holdsLocks(record)) holding.set(name, [...(holding.get(name) ?? []), holder]);
      else waiting.add(name);
    }
  }
  const statusOf = (kind: 'mutex' | 'semaphore') => {
    const entries = (names: Iterable<string>) =>
      [...names]
        .filter((name) => (name.split('/')[1] === 'ConfigMap') === (kind === 'semaphore'))
        .map((name) => ({
          [kind]: name,
          ...(kind === 'mutex' ? { holder: holding.get(name)?.[0] } : { holders: holding.get(name) }),
        }));
    const lists = Object.entries({ holding: entries(holding.keys()), waiting: entries(waiting) }).filter(
      ([, list]) => list.length > 0,
    );
    return lists.length > 0 ? Object.fromEntries(lists) : undefined;
  };
  return holding.size + waiting.size > 0 ? { mutex: statusOf('mutex'), semaphore: statusOf('semaphore') } : undefined;
}

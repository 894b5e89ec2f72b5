import { append, nodesAt, type Nodes, type RunNode } from './run.ts';

const NONE: readonly number[] = [];

/**
 * For each child, the siblings that it waits for. Children that wait for the same ones share one list, so two stages
 * of a thousand cost two thousand, and not a million.
 */
export function awaitedAmong(nodes: Nodes, parent: RunNode): Map<number, readonly number[]> {
  const { children } = parent;
  if (parent.role === 'retry')
    return new Map(children.map((id, at) => [id, at > 0 ? children.slice(at - 1, at) : NONE]));
  const stages = new Map<number, RunNode[]>();
  for (const child of nodesAt(nodes, children)) append(stages, child.stage, child);
  const awaited = new Map<number, readonly number[]>();
  const lists = new Map<string, readonly number[]>();
  let lastOfStage = NONE;
  for (const [, members] of [...stages].sort(([a], [b]) => a - b)) {
    const followed = new Set<number>();
    for (const { id, after } of members) {
      const sorted = [...new Set(after)].sort((a, b) => a - b);
      const list = lists.get(sorted.join()) ?? sorted;
      lists.set(sorted.join(), list);
      awaited.set(id, list.length > 0 ? list : lastOfStage);
      for (const other of list) followed.add(other);
    }
    lastOfStage = members.flatMap(({ id }) => (followed.has(id) ? [] : id));
  }
  return awaited;
}

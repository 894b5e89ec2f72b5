import { awaitedAmong } from './dependencies.ts';
import { nodesAt, type Nodes, type RunNode } from './run.ts';

/**
 * The nodes that made the run as long as it was: in each group the child that ended last, then whichever of those it
 * waited for ended last, and so on back to the start.
 */
export function criticalPath(nodes: Nodes): Set<number> {
  const path = nodes.slice(0, 1);
  for (const parent of path) {
    if (parent.children.length === 0) continue;
    const awaited = awaitedAmong(nodes, parent);
    const children = nodesAt(nodes, parent.children);
    // A daemon ends because the others have, and holds them up only until it is ready.
    const others = (some: Nodes) => some.filter(({ role }) => role !== 'daemon');
    const followed = new Set([...new Set(awaited.values())].flat());
    let at = lastToEnd(others(children), followed);
    while (at) {
      path.push(at);
      const before = nodesAt(nodes, awaited.get(at.id) ?? []);
      at = lastToEnd(others(before)) ?? lastToEnd(before);
    }
  }
  return new Set(path.map(({ id }) => id));
}

/** Of nodes that ended in the same millisecond, one that another followed is not the last. */
function lastToEnd(nodes: Nodes, followed?: ReadonlySet<number>): RunNode | undefined {
  const endOf = ({ id, finishedAt = Infinity }: RunNode) => finishedAt - (followed?.has(id) ? 0.5 : 0);
  let last: RunNode | undefined;
  for (const node of nodes) if (node.startedAt !== undefined && (!last || endOf(node) >= endOf(last))) last = node;
  return last;
}

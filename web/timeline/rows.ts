import { nodesAt, type Nodes, type RunNode } from '../model/run.ts';

export interface Row {
  readonly node: RunNode;
  readonly depth: number;
  /** Left out if it has no children. */
  readonly isOpen?: boolean;
}

const MOST_ITEMS_OPEN_AT_FIRST = 12;

/** The nodes that have started, each under its parent, in the order in which they did. */
export function rowsOf(nodes: Nodes, folds: ReadonlyMap<string, boolean>, only?: ReadonlySet<number>): Row[] {
  const rows: Row[] = [];
  const pending = nodes.slice(0, 1).map((node) => ({ node, depth: 0 }));
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { node, depth } = next;
    const children = nodesAt(nodes, node.children).filter(
      ({ id, startedAt }) => startedAt !== undefined && (only?.has(id) ?? true),
    );
    // One attempt would only say the same again.
    const isPlain =
      children.length === 0 || (node.role === 'retry' && node.children.length === 1 && !children[0]?.children.length);
    const isOpen = isPlain
      ? undefined
      : (folds.get(node.key) ?? (node.role !== 'fan' || children.length <= MOST_ITEMS_OPEN_AT_FIRST));
    rows.push({ node, depth, isOpen });
    if (!isOpen) continue;
    children.sort((a, b) => (b.startedAt ?? 0) - (a.startedAt ?? 0) || b.id - a.id);
    for (const child of children) pending.push({ node: child, depth: depth + 1 });
  }
  return rows;
}

// Which of a run's nodes get a row, when there is no room for all.
import { childrenInOrder } from '../../dialect/node-paths.ts';
import { hasFailed, itemsOfWide, type NodeRecord } from '../../kernel/index.ts';
import { printable } from '../../text/index.ts';
import { stateOf } from './node-state.ts';

interface Row {
  readonly depth: number;
  /** Left out, the row stands for those that were folded away. */
  readonly node?: NodeRecord;
  readonly text: string;
}

export function fitted(root: NodeRecord, room: number): Row[] {
  for (const siblings of [Infinity, room - 2, 8, 3]) {
    const rows = rowsOf(root, siblings, room + 1);
    if (rows.length <= room) return rows;
  }
  return [...rowsOf(root, 1, room - 1).slice(0, room - 1), { depth: 0, text: 'and more' }];
}

function rowsOf(root: NodeRecord, mostSiblings: number, mostRows: number): Row[] {
  const rows: Row[] = [];
  const rowOf = (node: NodeRecord, depth: number) => ({
    depth,
    node,
    text: printable(node.name),
  });
  const pending: Row[] = [rowOf(root, 0)];
  for (let row = pending.pop(); row && rows.length < mostRows; row = pending.pop()) {
    rows.push(row);
    const { node, depth } = row;
    if (
      !node ||
      itemsOfWide(node) !== undefined ||
      (mostSiblings < Infinity && depth > 0 && stateOf(node) === 'succeeded')
    )
      continue;
    const children = shownChildren(node);
    const kept = mostTelling(children, mostSiblings);
    for (const child of children.toReversed()) if (kept.has(child)) pending.push(rowOf(child, depth + 1));
    if (kept.size < children.length)
      pending.push({ depth: depth + 1, text: tally(children.filter((child) => !kept.has(child))) });
  }
  return rows;
}

function shownChildren(node: NodeRecord): NodeRecord[] {
  return childrenInOrder(node).flatMap((child) => (child.transparent ? shownChildren(child) : child));
}

/** What runs, then what failed, then what waits, then what ended last. */
function mostTelling(nodes: readonly NodeRecord[], count: number): Set<NodeRecord> {
  if (nodes.length <= count) return new Set(nodes);
  const ranked = [
    ...nodes.filter((node) => stateOf(node) === 'running'),
    ...nodes.filter(hasFailed),
    ...nodes.filter((node) => stateOf(node) === 'waiting'),
    ...nodes.slice(-count).reverse(),
  ];
  const kept = new Set<NodeRecord>();
  for (const node of ranked) if (kept.size < count) kept.add(node);
  return kept;
}

/** `3 running, 1 failed` */
export function tally(nodes: readonly NodeRecord[]): string {
  const counts = new Map<string, number>();
  for (const state of nodes.map(stateOf)) counts.set(state, (counts.get(state) ?? 0) + 1);
  return [...counts].map(([state, count]) => `${count} ${state}`).join(', ');
}

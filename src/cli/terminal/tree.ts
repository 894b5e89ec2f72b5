import { childrenInOrder } from '../../dialect/node-paths.ts';
import { hasFailed, itemsOfWide, type NodeRecord } from '../../kernel/index.ts';
import { printable } from '../../manifests/index.ts';
import { formatElapsed } from './elapsed.ts';
import { MARKS, remarkOn, stateOf } from './node-state.ts';
import type { Paint } from './paint.ts';

export interface TreeOptions {
  readonly now: number;
  readonly paint: Paint;
  readonly columns: number;
  /** To fit, what has succeeded is folded away first. */
  readonly rows: number;
}

interface Row {
  readonly depth: number;
  readonly node?: NodeRecord;
  readonly text: string;
}

const DEEPEST_INDENT = 12;
const WIDEST_NAME = 60;

/** The tasks of a run, one a line, with their times. */
export function renderTree(root: NodeRecord, { now, paint, columns, rows: room }: TreeOptions): string[] {
  // One long name must leave the others room for their times and remarks.
  const widestName = Math.min(WIDEST_NAME, Math.max(12, Math.floor(columns * 0.4)));
  const rows = fitted(root, room).map((row) => ({
    ...row,
    text: row.node ? clipped(row.text, widestName) : row.text,
    indent: '  '.repeat(Math.min(row.depth, DEEPEST_INDENT)),
  }));
  const width = rows.reduce(
    (most, { indent, text, node }) => Math.max(most, node ? indent.length + text.length : 0),
    0,
  );
  return rows.map(({ indent, node, text }) => {
    if (!node) return paint('dim', clipped(`${indent}… ${text}`, columns));
    const state = stateOf(node);
    const time = state === 'skipped' ? '' : formatElapsed((node.finishedAt ?? now) - node.startedAt);
    const name = clipped(text.padEnd(width - indent.length), columns - indent.length - 11);
    const rest = clipped(
      ` ${time.padStart(7)}  ${printable(progressOf(node) ?? remarkOn(node) ?? currentStep(node))}`,
      columns - indent.length - 2 - name.length,
    );
    return `${indent}${paint(...MARKS[state])} ${name}${paint('dim', rest.trimEnd())}`.trimEnd();
  });
}

function fitted(root: NodeRecord, room: number): Row[] {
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

function tally(nodes: readonly NodeRecord[]): string {
  const counts = new Map<string, number>();
  for (const state of nodes.map(stateOf)) counts.set(state, (counts.get(state) ?? 0) + 1);
  return [...counts].map(([state, count]) => `${count} ${state}`).join(', ');
}

/** A wide fan-out takes one line, in place of one for each item. */
function progressOf(node: NodeRecord): string | undefined {
  const count = itemsOfWide(node);
  if (count === undefined) return undefined;
  const unended = node.children.filter(({ outcome }) => !outcome);
  const done = Math.min(count, node.children.length - unended.length);
  const others = tally([...unended.filter((item) => stateOf(item) === 'running'), ...node.children.filter(hasFailed)]);
  return `${done} of ${count} done${others && `, ${others}`}`;
}

function currentStep({ containers, name }: NodeRecord): string {
  const label = [...(containers?.values() ?? [])].findLast(({ result }) => !result)?.label ?? name;
  return label === name ? '' : label.slice(label.lastIndexOf('/') + 1);
}

function clipped(text: string, width: number): string {
  return text.length <= width ? text : `${text.slice(0, Math.max(0, width - 1))}…`;
}

import { hasFailed, itemsOfWide, type NodeRecord } from '../../kernel/index.ts';
import { clipped, printable } from '../../text/index.ts';
import { formatElapsed } from './elapsed.ts';
import { MARKS, remarkOn, stateOf } from './node-state.ts';
import type { Paint } from './paint.ts';
import { fitted, tally } from './tree-rows.ts';

export interface TreeOptions {
  readonly now: number;
  readonly paint: Paint;
  readonly columns: number;
  /** To fit, what has succeeded is folded away first. */
  readonly rows: number;
}

const DEEPEST_INDENT = 12;
const WIDEST_NAME = 60;
const MARK_COLUMNS = 2;
const TIME_COLUMNS = 7;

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
    const name = clipped(text.padEnd(width - indent.length), columns - indent.length - MARK_COLUMNS - TIME_COLUMNS - 2);
    const rest = clipped(
      ` ${time.padStart(TIME_COLUMNS)}  ${printable(progressOf(node) ?? remarkOn(node) ?? currentStep(node))}`,
      columns - indent.length - MARK_COLUMNS - name.length,
    );
    return `${indent}${paint(...MARKS[state])} ${name}${paint('dim', rest.trimEnd())}`.trimEnd();
  });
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

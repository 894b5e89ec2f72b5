// What every reader of a history asks of its nodes.
import type { NodeRecord } from './history.ts';
import type { Outcome } from './journal.ts';

export function wentWrong({ phase }: Pick<Outcome, 'phase'>): boolean {
  return phase === 'failed' || phase === 'error';
}

export function hasFailed({ outcome }: NodeRecord): boolean {
  return outcome !== undefined && wentWrong(outcome);
}

/** Level by level, so that no depth of nesting grows the call stack. */
export function withAllBelow(nodes: Iterable<NodeRecord>): Set<NodeRecord> {
  const all = new Set(nodes);
  for (const { children } of all) for (const child of children) all.add(child);
  return all;
}

/** A node's name after those of the nodes around it, without the run's: `build/compile`. */
export function pathOf(node: NodeRecord): string {
  const names: string[] = [];
  for (let at = node; at.parent; at = at.parent) if (!at.transparent && at.name !== names.at(-1)) names.push(at.name);
  return names.reverse().join('/') || node.name;
}

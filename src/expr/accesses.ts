// Finds where an expression reads variables, and which of those reads may find nothing.
import { isAddition, sprigNameOf } from './catalog.ts';
import { childrenOf, type Node, type NodeOf } from './syntax/tree.ts';

/** A variable's name and the members taken from it, such as `tasks[name].status`. */
export interface Access {
  readonly root: NodeOf<'name'>;
  readonly steps: readonly NodeOf<'member'>[];
  readonly guard: Guard;
}

/** What may be absent: nothing, the last member, or the last member even when that is the root. */
type Guard = 'none' | 'member' | 'name';

/** The map of all variables. */
export const ALL_VARIABLES = '$env';

const DEFAULTING = new Set(['default', 'coalesce', 'empty']);

const isNil = (node: Node) => node.kind === 'literal' && node.value === null;

/** By the outermost node of each access, in the order of the source. */
export function findAccesses(tree: Node): Map<Node, Access> {
  const accesses = new Map<Node, Access>();
  const guardedSlots = new Set<number>();

  function visit(node: Node, guard: Guard): void {
    const access = accessAt(node, guard);
    if (access !== undefined) {
      // A node with two parents is guarded only if both guard it.
      if (accesses.get(node)?.guard !== 'none') accesses.set(node, access);
      for (const step of access.steps) visit(step.key, 'none');
    } else if (node.kind === 'local') {
      if (guard !== 'none') guardedSlots.add(node.slot);
    } else if (node.kind === 'let') {
      visit(node.body, guard);
      visit(node.value, guardedSlots.delete(node.slot) ? 'member' : 'none');
    } else if (node.kind === 'call') {
      if (node.callee.kind === 'member') visitChildren(node.callee, 'none');
      else if (node.callee.kind === 'local') visit(node.callee, 'none');
      for (const arg of node.args) visit(arg, DEFAULTING.has(sprigNameOf(node.callee) ?? '') ? 'name' : 'none');
    } else {
      visitChildren(node, guard);
    }
  }

  function visitChildren(node: Node, guard: Guard): void {
    const guards = guardsOfChildren(node, guard);
    childrenOf(node).forEach((child, index) => visit(child, guards[index] ?? 'none'));
  }

  visit(tree, 'none');
  return new Map([...accesses].sort(([a], [b]) => a.start - b.start));
}

function accessAt(node: Node, guard: Guard): Access | undefined {
  const steps: NodeOf<'member'>[] = [];
  let root = node;
  for (; root.kind === 'member'; root = root.object) steps.push(root);
  return root.kind === 'name' && !isAddition(root.name) ? { root, steps: steps.reverse(), guard } : undefined;
}

function guardsOfChildren(node: Node, guard: Guard): Guard[] {
  if (node.kind === 'chain') return [guard];
  if (node.kind === 'conditional') return ['none', guard, guard];
  if (node.kind === 'member') return [node.optional ? 'member' : 'none'];
  if (node.kind !== 'binary') return [];
  const { operator, left, right } = node;
  if (operator === '??') return [guard === 'name' ? guard : 'member', guard];
  if (operator === 'in') return [right.kind === 'list' && right.items.some(isNil) ? 'member' : 'none', 'member'];
  const comparesWithNil = (operator === '==' || operator === '!=') && (isNil(left) || isNil(right));
  return comparesWithNil ? ['member', 'member'] : [];
}

/** Whether it is no fault for the root (0), or the member at this step (from 1), to be absent. */
export function mayBeAbsent({ steps, guard }: Access, position: number): boolean {
  if (position === 0) return steps.length === 0 && guard === 'name';
  const next = steps[position];
  return next === undefined ? guard !== 'none' || steps[position - 1]?.optional === true : next.optional;
}

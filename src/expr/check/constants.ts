import { functionNamedBy } from '../catalog.ts';
import { childrenOf, type Node } from '../syntax/tree.ts';

/** Whether a node gives the same outcome every time, wherever it stands. */
export function isConstant(node: Node, firstOwnSlot = Infinity, inOwnLoop = false): boolean {
  if (node.kind === 'local') return node.slot >= firstOwnSlot;
  if (node.kind === 'pointer') return inOwnLoop;
  if (node.kind === 'name') return false;
  const named = node.kind === 'call' ? functionNamedBy(node.callee) : undefined;
  // Failing is what `sprig.fail` is for.
  if (named?.definition.impure || named?.label === 'sprig.fail') return false;
  const slot = node.kind === 'let' ? Math.min(node.slot, firstOwnSlot) : firstOwnSlot;
  return childrenOf(node)
    .slice(named === undefined ? 0 : 1)
    .every((child) => isConstant(child, slot, inOwnLoop || (node.kind === 'loop' && child === node.body)));
}

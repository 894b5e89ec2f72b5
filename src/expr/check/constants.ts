import { functionNamedBy } from '../catalog.ts';
import { childrenOf, type Node } from '../syntax/tree.ts';

/** Whether a node gives the same outcome every time, wherever it stands. */
export function isConstant(node: Node, firstOwnSlot = Infinity, inOwnLoop = false): boolean {
  if (node.kind === 'local') return node.slot >= firstOwnSlot;
  if (node.kind === 'pointer') return inOwnLoop;
  const named = node.kind === 'name' || node.kind === 'member' ? functionNamedBy(node) : undefined;
  // Failing is what `sprig.fail` is for.
  if (named !== undefined) return !named.definition.impure && named.label !== 'sprig.fail';
  if (node.kind === 'name') return false;
  const slot = node.kind === 'let' ? Math.min(node.slot, firstOwnSlot) : firstOwnSlot;
  return childrenOf(node).every((child) =>
    isConstant(child, slot, inOwnLoop || (node.kind === 'loop' && child === node.body)),
  );
}

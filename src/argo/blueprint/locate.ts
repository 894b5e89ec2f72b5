import { callNamed, type Blueprint, type Call, type Callee, type Position } from '../../dialect/index.ts';
import { keyOf, type NodeRecord } from '../../kernel/index.ts';
import { infoOf, isLoop } from '../model/journal.ts';
import type { Callee as Found } from '../model/workflow.ts';

/** Reads a node's call off its name and its parent's kind, as `runCall` and `invoke` made them. */
export function locator(roots: Blueprint['roots'], candidates: ReadonlyMap<Found, Callee>): Blueprint['locate'] {
  // A step's name may hold tags, but its node's key comes from the name as it is written.
  const callOf = (calls: readonly Call[], node: NodeRecord | undefined) =>
    node && (callNamed(calls, node.name) ?? calls.find(({ name }) => keyOf(node.parent?.key, name) === node.key));
  const at = (node: NodeRecord, call: Call | undefined, outer?: Position, item?: number): Position | undefined =>
    call && {
      call,
      callee: call.callee.kind === 'unknown' ? (chosenFor(node, candidates) ?? call.callee) : call.callee,
      outer,
      item,
    };

  return (node, around) => {
    const { parent, name } = node;
    if (!parent) return undefined;
    const { hookOf } = infoOf(node);
    const hook = hookOf === undefined ? undefined : name.slice(hookOf.length + 1);
    if (!parent.parent) return at(node, hook === undefined ? roots[0] : callNamed(roots, hook));
    if (!around) return undefined;
    const index = Number.parseInt(name.slice(parent.name.length + 1));
    if (parent.kind === 'Retry') return { ...around, attempt: index + 1 };
    if (isLoop(parent)) {
      const { call, outer } = around;
      return at(
        node,
        hook === undefined ? call : callNamed(outer?.callee.calls ?? [], `${call.name}.${hook}`),
        outer,
        index,
      );
    }
    const { calls } = around.callee;
    if (hook === undefined) return at(node, callOf(calls, node), around);
    const hooked = () => parent.children.find((other) => other.name === hookOf);
    const owner = callNamed(calls, hookOf ?? '') ?? callOf(calls, hooked());
    return at(node, callNamed(calls, `${owner?.name}.${hook}`), around);
  };
}

function chosenFor(node: NodeRecord, candidates: ReadonlyMap<Found, Callee>): Callee | undefined {
  const { template, templateRef } = infoOf(node);
  for (const [{ written, home }, callee] of candidates) {
    if (written.name?.value !== (templateRef?.template ?? template)) continue;
    if (!templateRef || templateRef.name === home.resource.name?.value) return callee;
  }
  return undefined;
}

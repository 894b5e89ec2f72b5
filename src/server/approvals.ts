import { missingValue, whyUnfit } from '../engine/approvals.ts';
import type { NamedValue, NodeRecord, Signal } from '../kernel/index.ts';
import { Refusal } from './refusal.ts';

export function checkValues(node: NodeRecord, values: readonly NamedValue[]): void {
  const fault = whyUnfit(node, values);
  if (fault) throw new Refusal('invalid', fault);
}

/** The signal that lets a suspended node succeed with these values. */
export function releasing(node: NodeRecord, values: readonly NamedValue[]): Signal {
  checkValues(node, values);
  const missing = missingValue(node, values);
  if (missing) throw new Refusal('wrong-state', `"${node.name}" needs its output parameter "${missing}"; set it first`);
  return { kind: 'resume', node: node.key, values };
}

import { containerReasons, failedChildren, fateOf, linkTo } from '../dialect/explaining.ts';
import type { Account, Explanation } from '../dialect/explanation.ts';
import type { RunIdentity } from '../dialect/index.ts';
import type { History, NodeRecord } from '../kernel/index.ts';
import type { RunInput } from '../store/index.ts';

export type { Explanation, NodeLink, Place, Reason, Trace } from '../dialect/explanation.ts';

/**
 * Why a node is as it is, and where its values came from. It needs no store, no Secrets and no network. Gives
 * undefined if the history has no node with that key.
 */
export async function explainNode(
  _input: RunInput,
  _run: RunIdentity,
  history: History,
  key: string,
): Promise<Explanation | undefined> {
  const node = history.nodes.get(key);
  if (!node) return undefined;
  const reasons = [...containerReasons(node, () => undefined), ...failedChildren(node)];
  return explanationOf(node, { reasons, inputs: [], outputs: [], unknown: ['Its values are not traced.'] });
}

function explanationOf(node: NodeRecord, account: Account): Explanation {
  const link = linkTo(node);
  const { outcome, waiting } = node;
  const why = account.reasons.find(({ decisive }) => decisive)?.text ?? outcome?.message;
  return {
    node: { ...link, kind: node.kind },
    phase: outcome?.phase ?? (waiting ? 'waiting' : 'running'),
    summary: `${link.path} ${fateOf(node)}${why ? `: ${why}` : ''}`,
    ...account,
  };
}

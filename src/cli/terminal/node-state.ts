import type { NodeRecord, Phase } from '../../kernel/index.ts';
import type { Style } from './paint.ts';

export type NodeState = Phase | 'running' | 'waiting';

export const MARKS: Readonly<Record<NodeState, readonly [Style, string]>> = {
  succeeded: ['green', '✓'],
  failed: ['red', '✗'],
  error: ['red', '✗'],
  skipped: ['dim', '○'],
  running: ['cyan', '●'],
  waiting: ['yellow', '◌'],
};

export function stateOf(node: NodeRecord): NodeState {
  if (node.outcome) return node.outcome.phase;
  return node.waiting || (node.children.length === 0 && !node.containers && !node.pod) ? 'waiting' : 'running';
}

/** Why a node is as it is, where that isn't plain from its children. */
export function remarkOn(node: NodeRecord): string | undefined {
  if (!node.outcome) return node.waiting?.reason;
  if (node.outcome.phase === 'succeeded') return node.notes?.get('remark') as string | undefined;
  return node.children.length > 0 ? undefined : node.outcome.message;
}

// Which nodes are to blame for a failed run: what its last words name, and where `explain` and `shell` go unasked.
import { hasFailed, type NodeRecord } from '../kernel/index.ts';

/**
 * The innermost failures that no enclosing node recovered from or ignored, and nodes with a fault of their own.
 * What went wrong first comes first, except that a later attempt comes before an earlier one.
 */
export function culpritsUnder(root: NodeRecord): NodeRecord[] {
  const culprits: NodeRecord[] = [];
  const pending = [root].filter(isToBlame);
  for (let node = pending.pop(); node; node = pending.pop()) {
    const inner = node.children.filter(isToBlame);
    if (inner.length === 0 || node.outcome?.detail) culprits.push(node);
    if (!isRetried(node)) inner.sort((a, b) => (a.finishedAt ?? 0) - (b.finishedAt ?? 0)).reverse();
    for (const child of inner) pending.push(child);
  }
  return culprits;
}

/** The first culprit or, if that is one attempt, its task. With none, it is the whole run. */
export function firstFailure(root: NodeRecord): NodeRecord {
  const [first = root] = culpritsUnder(root);
  return first.parent && isRetried(first.parent) ? first.parent : first;
}

function isToBlame(node: NodeRecord): boolean {
  return hasFailed(node) && !(node.parent && node.outcome?.message?.endsWith('(ignored)'));
}

function isRetried({ kind, children }: NodeRecord): boolean {
  return kind === 'Retry' || children.some((child) => child.kind === 'Attempt');
}

import type { NodeRecord, RetryPlan } from '../../kernel/index.ts';
import { printable } from '../../manifests/index.ts';
import { pathOf } from '../node-names.ts';
import { painterFor } from './paint.ts';

const MOST_NAMES = 8;

/** What a retry reuses, and why the rest runs again. With `whole`, no list of what runs is cut short. */
export function describeRetry(plan: RetryPlan, stream: NodeJS.WriteStream, { whole = false }): string {
  const paint = painterFor(stream);
  const list = (nodes: readonly NodeRecord[], most = whole ? Infinity : MOST_NAMES) => {
    const names = nodes.slice(0, most).map((node) => printable(pathOf(node)));
    return names.join(', ') + (nodes.length > most ? ` and ${nodes.length - most} more` : '');
  };
  const byReason = new Map<string, NodeRecord[]>();
  for (const { node, reason } of plan.reruns) {
    if (!byReason.has(reason)) byReason.set(reason, []);
    byReason.get(reason)?.push(node);
  }
  const { reused, followers, removed } = plan;
  const rows = [
    ['green', 'reuse', reused, ''],
    ...[...byReason].map(([reason, nodes]) => ['yellow', 'run', nodes, reason] as const),
    ['yellow', 'redo', followers, 'it comes after those'],
    ['dim', 'drop', removed, 'it is no longer in the files'],
  ] as const;
  const lines = rows.flatMap(([colour, verb, nodes, reason]) => {
    const names = verb === 'reuse' ? list(nodes, whole ? 50 : MOST_NAMES) : list(nodes);
    return nodes.length > 0 ? `${paint(colour, verb.padEnd(5))} ${names}${reason && `: ${printable(reason)}`}` : [];
  });
  const warnings = plan.overwritten.map(({ path, node, writer }) => {
    const what = `${pathOf(node)} will find ${path} as ${pathOf(writer)}, which ran later, left it`;
    return paint('yellow', `warning: ${printable(what)}; volumes are never rewound`);
  });
  return [...lines, ...warnings].map((line) => `${line}\n`).join('');
}

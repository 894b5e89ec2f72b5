import type { NodeRecord, RetryPlan } from '../../kernel/index.ts';
import { printable } from '../../text/index.ts';
import { taskPathOf } from '../node-names.ts';
import { painterFor } from './paint.ts';

const MOST_NAMES = 8;
const MOST_REUSED = 50;

/** What a retry reuses, and why the rest runs again. With `whole`, no list of what runs is cut short. */
export function describeRetry(plan: RetryPlan, stream: NodeJS.WriteStream, { whole = false }): string {
  const paint = painterFor(stream);
  const told = new Set<string>();
  /** A task is named once, however many attempts it took. */
  const row = (colour: Parameters<typeof paint>[0], verb: string, nodes: readonly NodeRecord[], reason?: string) => {
    const names = nodes.map((node) => taskPathOf(node)).filter((name) => !told.has(name) && told.add(name));
    if (names.length === 0) return [];
    const most = whole ? (reason ? Infinity : MOST_REUSED) : MOST_NAMES;
    const list = names.slice(0, most).join(', ') + (names.length > most ? ` and ${names.length - most} more` : '');
    return [`${paint(colour, verb.padEnd(5))} ${printable(reason ? `${list}: ${reason}` : list)}`];
  };
  const byReason = new Map<string, NodeRecord[]>();
  for (const { node, reason } of plan.reruns) {
    if (!byReason.has(reason)) byReason.set(reason, []);
    byReason.get(reason)?.push(node);
  }
  const changes = [
    ...[...byReason].flatMap(([reason, nodes]) => row('yellow', 'run', nodes, reason)),
    ...row('yellow', 'redo', plan.followers, 'it comes after those'),
    ...row('dim', 'drop', plan.removed, 'it is no longer in the files'),
  ];
  const lines = [...row('green', 'reuse', plan.reused), ...changes];
  const warnings = plan.overwritten.map(({ path, node, writer }) => {
    const what = `${taskPathOf(node)} will find ${path} as ${taskPathOf(writer)}, which ran later, left it`;
    return paint('yellow', `warning: ${printable(what)}; volumes are never rewound`);
  });
  return [...lines, ...warnings].map((line) => `${line}\n`).join('');
}

// What the dialects' explanations have in common: places, links, and the reasons that the kernel's records give.
import { hasFailed, pathOf, type NodeRecord } from '../../kernel/index.ts';
import type { Span } from '../../manifests/index.ts';
import { clipped } from '../../text/index.ts';
import type { NodeLink, Place, Reason } from './explanation.ts';

const LONGEST_LINE = 200;
const LONGEST_CONDITION = 300;
const MOST_CHILDREN = 10;
const MOST_SKIPPED = 20;

export function placeAt(span: Span): Place {
  const { source, start } = span;
  if (source.text === '') return { file: source.name };
  const { line, column } = source.positionOf(start);
  // A JSON file may be one line.
  const from = column > LONGEST_LINE ? start : start - column + 1;
  const [text = ''] = source.text.slice(from, from + LONGEST_LINE).split('\n', 1);
  return { file: source.name, line, column, text: source.mayQuote(from, from + text.length) ? text.trim() : undefined };
}

export function linkTo(node: NodeRecord): NodeLink {
  return { key: node.key, path: pathOf(node) };
}

/** `failed`, `was skipped`: what follows a node's name. */
export function fateOf({ outcome }: NodeRecord): string {
  if (!outcome) return 'has not ended';
  return { succeeded: 'succeeded', failed: 'failed', error: 'could not be carried out', skipped: 'was skipped' }[
    outcome.phase
  ];
}

/** The children that went wrong, for a node that did. */
export function failedChildren(node: NodeRecord): Reason[] {
  const failed = hasFailed(node) ? node.children.filter(hasFailed) : [];
  const reasons = failed.slice(0, MOST_CHILDREN).map((child): Reason => {
    const message = child.outcome?.message;
    const text = `"${child.name}" ${fateOf(child)}${message ? `: ${message}` : ''}`;
    return { kind: 'child', text, decisive: true, node: linkTo(child) };
  });
  const more = failed.length - reasons.length;
  return more > 0 ? [...reasons, { kind: 'child', text: `${more} more failed` }] : reasons;
}

export function skippedChildren({ children }: NodeRecord, decides?: (child: NodeRecord) => boolean): Reason[] {
  return children
    .filter(({ outcome }) => outcome?.phase === 'skipped')
    .slice(0, MOST_SKIPPED)
    .map((child) => ({
      kind: 'child',
      text: `"${child.name}" was skipped: ${child.outcome?.message ?? 'the export gives no reason'}`,
      decisive: decides?.(child),
      node: linkTo(child),
    }));
}

/** How each container that didn't simply succeed ended. `spanOf` tells where one is written. */
export function containerReasons({ pod }: NodeRecord, spanOf: (container: string) => Span | undefined): Reason[] {
  return (pod?.containers ?? []).flatMap(({ name, role, state, exitCode, blamed }): Reason[] => {
    const span = spanOf(name);
    const about = { decisive: blamed, place: span && placeAt(span) };
    if (state === 'timedOut') return [{ kind: 'timeout', text: `"${name}" ran past its own timeout`, ...about }];
    if (state !== 'exited' || !exitCode || (role === 'sidecar' && !blamed)) return [];
    const ignored = pod?.outcome === 'succeeded' ? ', which was allowed' : '';
    return [{ kind: 'exit', text: `"${name}" exited with code ${exitCode}${ignored}`, ...about }];
  });
}

/** A condition as a reason shows it. */
export function onOneLine(condition: string): string {
  return condition.replace(/\s+/g, ' ').trim().slice(0, LONGEST_CONDITION);
}

/** On one line, and short. */
export function quoted(text: string): string {
  return JSON.stringify(clipped(text, LONGEST_LINE));
}

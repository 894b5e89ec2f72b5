// What every drawing of a blueprint says of a call.
import type { Call } from '../../dialect/index.ts';
import { clipped, printable } from '../../text/index.ts';

const LONGEST_LINE = 120;

/** Users' text on one line, with no control characters. */
export function oneLine(text: string): string {
  return clipped(printable(text.replace(/\s+/g, ' ').trim()), LONGEST_LINE);
}

/** What it calls, unless that is plain: a pod, under the same name. */
export function calleeOf({ name, callee }: Call): string | undefined {
  const words = [
    callee.name !== name && callee.name,
    callee.kind === 'unknown' ? 'not known before the run' : callee.kind !== 'pod' && callee.type,
  ].filter(Boolean);
  return words.length > 0 ? oneLine(words.join(', ')) : undefined;
}

export function conditionsOf({ loop, when }: Call): string[] {
  return [loop && `for ${loop}`, when && `when ${when.text}`].flatMap((line) => (line ? oneLine(line) : []));
}

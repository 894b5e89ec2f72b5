import { DiagnosticError, spanOf, type Text } from '../../manifests/index.ts';
import { MAX_ITEMS } from '../limits.ts';
import type { Sequence } from '../schema/call.ts';

/** `numberIn` reads a field. A negative count in the answer goes down. */
export function boundsOf(
  sequence: Sequence,
  numberIn: (text: Text | undefined) => number | undefined,
): { start: number; count: number } {
  const start = numberIn(sequence.start) ?? 0;
  const length = numberIn(sequence.count);
  const end = numberIn(sequence.end) ?? (length === undefined ? undefined : start + length - 1);
  if (end === undefined)
    throw new DiagnosticError('missing-field', spanOf(sequence), 'a sequence needs "count" or "end"');
  if (length !== undefined && length < 0) {
    const hint = 'to count down, give "start" and "end"';
    throw new DiagnosticError('invalid-value', spanOf(sequence, 'count'), `the count is ${length}`, hint);
  }
  const count = length ?? (end >= start ? end - start + 1 : end - start - 1);
  if (Math.abs(count) <= MAX_ITEMS) return { start, count };
  throw new DiagnosticError('too-large', spanOf(sequence), `a loop may have at most ${MAX_ITEMS} items`);
}

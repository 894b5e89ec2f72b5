import { DiagnosticError, spanOf, type Text } from '../../manifests/index.ts';
import type { Sequence } from '../schema/call.ts';
import { requireFewItems } from './item-list.ts';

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
  requireFewItems(Math.abs(count), spanOf(sequence));
  return { start, count };
}

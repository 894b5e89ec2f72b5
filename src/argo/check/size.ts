import { orFault } from '../../dialect/index.ts';
import { DiagnosticError, type Text } from '../../manifests/index.ts';
import { withCommas } from '../../text/index.ts';
import { MAX_CALLS, MAX_DEPTH } from '../limits.ts';
import { boundsOf } from '../model/sequence.ts';
import { integer } from '../model/settings.ts';
import { callsOf, isLooped } from '../model/template.ts';
import type { Callee } from '../model/workflow.ts';
import type { Call } from '../schema/template.ts';
import { knownText } from './references.ts';
import type { Survey } from './survey.ts';

/**
 * Refuses loops and calls that multiply past the limit. It counts only what is sure to be called if nothing fails,
 * and leaves the rest, recursion included, for the run to count.
 */
export function checkSize(survey: Survey, entrypoint: Callee): void {
  const counts = new Map<Callee, number>();
  let isRefused = false;
  const countIn = (callee: Callee, depth: number): number => {
    if (counts.has(callee) || depth > MAX_DEPTH) return counts.get(callee) ?? 0;
    counts.set(callee, 0);
    let count = 0;
    for (const call of callsOf(callee.template).filter(isUnconditional)) {
      const inner = survey.calleeOf(call, callee.home);
      const each = inner ? countIn(inner, depth + 1) : 0;
      count += 1 + (isLooped(call) ? knownItemCount(call, survey) * (1 + each) : each);
      if (count <= MAX_CALLS || isRefused) continue;
      isRefused = true;
      const message = `with this, the run has more steps, tasks and items than the limit of ${withCommas(MAX_CALLS)}`;
      survey.report.error('too-large', call.name.span, message, 'loops inside loops multiply');
    }
    counts.set(callee, count);
    return count;
  };
  countIn(entrypoint, 0);
}

function isUnconditional({ when, depends }: Call): boolean {
  return !when && !/[.!]/.test(depends?.value ?? '');
}

function knownItemCount({ withItems, withSequence }: Call, { bindings }: Survey): number {
  if (!withSequence) return withItems?.length ?? 0;
  const numberIn = (text: Text | undefined) => text && integer(knownText(text, bindings) ?? 'unknown', text.span);
  const bounds = orFault(() => boundsOf(withSequence, numberIn));
  return bounds instanceof DiagnosticError ? 0 : Math.abs(bounds.count);
}

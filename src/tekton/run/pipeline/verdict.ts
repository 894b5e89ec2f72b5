import type { Outcome } from '../../../kernel/index.ts';
import type { RunEnding, TaskEnding } from '../../journal.ts';
import type { deadlinesOf } from './deadlines.ts';

const MAX_FAULTS_LENGTH = 1024;

function countOf(endings: readonly TaskEnding[], verdict: TaskEnding['verdict']): number {
  return endings.reduce((count, ending) => count + Number(ending.verdict === verdict), 0);
}

/** `$(tasks.status)` */
export function statusOfTasks(endings: readonly TaskEnding[]): string {
  if (endings.some(({ status, verdict }) => status === 'Failed' || verdict === 'invalid')) return 'Failed';
  return countOf(endings, 'skipped') > 0 ? 'Completed' : 'Succeeded';
}

/** The message of a PipelineRun's condition, in Tekton's words, since tools parse it. */
export function tallyOf(endings: readonly TaskEnding[], incomplete?: number): string {
  const [succeeded = 0, failed = 0, ignored = 0, cancelled = 0, skipped = 0, invalid = 0] = (
    ['succeeded', 'failed', 'ignored', 'cancelled', 'skipped', 'invalid'] as const
  ).map((verdict) => countOf(endings, verdict));
  const failures = `${failed + ignored}${ignored > 0 ? ` (Ignored: ${ignored})` : ''}`;
  return [
    `Tasks Completed: ${succeeded + failed + ignored + cancelled} (Failed: ${failures}, Cancelled ${cancelled})`,
    ...(incomplete === undefined ? [] : [`Incomplete: ${incomplete}`]),
    `Skipped: ${skipped}`,
    ...(invalid > 0 ? [`Failed Validation: ${invalid}`] : []),
  ].join(', ');
}

/** `requested` is how the run was asked to end, if it was. */
export function verdictOf(
  endings: readonly TaskEnding[],
  requested: string | null,
  name: string,
  deadlines: ReturnType<typeof deadlinesOf>,
): Outcome<RunEnding> {
  const message = tallyOf(endings);
  const failed = (reason: string, why = message): Outcome<RunEnding> => ({
    phase: 'failed',
    message: why,
    result: { reason },
  });
  const causes = new Set(endings.map(({ interruptedBy }) => interruptedBy));
  const cancelled = failed('Cancelled', `PipelineRun "${name}" was cancelled`);
  const expired = [deadlines.pipeline, deadlines.tasks].find(({ cause }) => causes.has(cause));
  // A child pipeline is cancelled when its parent's time runs out.
  if (expired) return expired.afterMs === undefined ? cancelled : failed('PipelineRunTimeout', expired.message);
  if (requested === 'terminate' || causes.has('terminate')) return cancelled;
  if (countOf(endings, 'invalid') > 0) {
    // Sorted, because the endings come in the order in which the tasks ended.
    const [reason = 'PipelineValidationFailed'] = endings.flatMap(({ fault }) => fault?.reason ?? []).sort();
    const faults = endings.flatMap(({ fault }) => fault?.message ?? []).sort();
    return failed(reason, `${message} (${faults.join('; ').slice(0, MAX_FAULTS_LENGTH)})`);
  }
  if (countOf(endings, 'failed') > 0 || causes.has(deadlines.finally.cause)) return failed('Failed');
  if (requested !== null || causes.has('stop')) return cancelled;
  return {
    phase: 'succeeded',
    message,
    result: { reason: countOf(endings, 'skipped') > 0 ? 'Completed' : 'Succeeded' },
  };
}

import type { Scope } from '../../../kernel/index.ts';
import { DiagnosticError, spanOf } from '../../../manifests/index.ts';
import { guardsHold, type PlainGuard } from '../../../pod/index.ts';
import { errorMessage } from '../../../system/index.ts';
import type { Need } from '../../bind/dependencies.ts';
import { continuesOnError } from '../../bind/task.ts';
import { SKIPPED, TIMEOUTS, type TaskEnding } from '../../journal.ts';
import type { PipelineTask } from '../../schema/pipeline.ts';
import type { Bindings } from '../../variables/bindings.ts';
import { resultNamed } from '../../variables/lookups.ts';
import { planGuard, resolverFor } from '../../variables/resolver.ts';
import { knownText } from '../../variables/value.ts';

const BY_INTERRUPTION = new Map([
  ['stop', 'PipelineRun was gracefully cancelled'],
  ['drain', 'PipelineRun was gracefully stopped'],
  [TIMEOUTS.pipeline, 'PipelineRun timeout has been reached'],
  [TIMEOUTS.tasks, 'PipelineRun Tasks timeout has been reached'],
  [TIMEOUTS.finally, 'PipelineRun Finally timeout has been reached'],
]);

export function reasonForInterruption(cause: string): string {
  return BY_INTERRUPTION.get(cause) ?? SKIPPED.stopping;
}

export interface Admission {
  readonly skipReason?: string;
  readonly guards?: readonly PlainGuard[];
}

/**
 * Whether a task runs, by what became of those that it waited for. A false guard skips that task alone; every other
 * skip spreads to the tasks that follow. Throws if a result that the task can't do without was never written.
 */
export async function admit(
  scope: Scope,
  task: PipelineTask,
  at: Bindings,
  needs: readonly Need[],
  ended: ReadonlyMap<string, TaskEnding>,
): Promise<Admission> {
  const final = at.section === 'finally';
  const missing = needs.filter((need) => isMissing(need, ended));
  if (final && missing.length > 0) return { skipReason: SKIPPED.results };

  const orphaned =
    !final && needs.some((need) => (ended.get(need.task)?.skipReason ?? SKIPPED.guard) !== SKIPPED.guard);
  // As in Tekton, a result that is missing equals nothing, so a guard can still turn out false without it.
  const doomed = missing.length > 0 || orphaned;
  const guards = guardsOf(task, doomed ? { ...at, keepUnresolved: true } : at);
  const answer = guards ? await evaluate(scope, guards) : true;
  if (answer === false) return { skipReason: SKIPPED.guard, guards };
  if (typeof answer === 'string' && !doomed)
    throw new DiagnosticError('invalid-expression', spanOf(task, 'when'), answer);
  if (orphaned) return { skipReason: SKIPPED.parent, guards };

  const [first] = missing;
  if (!first) return { guards };
  const excused =
    missing.some((need) => ended.get(need.task)?.verdict === 'skipped') || continuesOnError(task.onError, at);
  if (excused) return { skipReason: SKIPPED.results, guards };
  const message = `task "${task.name.value}" needs result "${first.result}", which task "${first.task}" did not write`;
  throw new DiagnosticError('missing-result', first.span(), message, `write it to $(results.${first.result}.path)`);
}

export function isMissing({ task, result }: Need, ended: ReadonlyMap<string, TaskEnding>): boolean {
  const producer = ended.get(task);
  return result !== undefined && producer !== undefined && !resultNamed(producer, result);
}

function guardsOf({ when }: PipelineTask, at: Bindings): PlainGuard[] | undefined {
  if (!when?.length) return undefined;
  const resolve = resolverFor(() => at);
  const text = (parts: Parameters<typeof knownText>[0]) => knownText(parts) ?? '';
  return when
    .map((guard) => planGuard(guard, resolve))
    .map((guard) =>
      guard.cel ? { cel: text(guard.cel) } : { ...guard, input: text(guard.input), values: guard.values.map(text) },
    );
}

/** Whether the guards hold, or else why that can't be told. */
function evaluate(scope: Scope, guards: readonly PlainGuard[]): Promise<boolean | string> {
  // CEL is loaded when first needed, which replay can't wait for.
  return guards.some((guard) => 'cel' in guard)
    ? scope.perform(
        'guards',
        () => guardsHold(guards).catch(errorMessage),
        () => guards,
      )
    : guardsHold(guards);
}

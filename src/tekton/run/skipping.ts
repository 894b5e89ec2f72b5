import type { Scope } from '../../kernel/index.ts';
import { DiagnosticError, spanOf } from '../../manifests/index.ts';
import { errorMessage, guardsHold, type PlainGuard } from '../../pod/index.ts';
import type { Need } from '../bind/dependencies.ts';
import { continuesOnError } from '../bind/task.ts';
import type { PipelineTask } from '../schema/pipeline.ts';
import type { Bindings } from '../variables/bindings.ts';
import { planGuard, resolverFor } from '../variables/resolver.ts';
import { knownText } from '../variables/value.ts';
import { TIMEOUTS } from './limits.ts';
import type { TaskEnding } from './records.ts';

/** Tekton's own words, which `tkn` prints as they are. */
export const SKIPPED = {
  guard: 'When Expressions evaluated to false',
  parent: 'Parent Tasks were skipped',
  results: 'Results were missing',
  matrix: 'Matrix Parameters have an empty array',
  condition: 'ConditionCheckFailed',
  stopping: 'PipelineRun was stopping',
} as const;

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
  const guards = guardsOf(task, missing.length > 0 || orphaned ? { ...at, keepUnresolved: true } : at);
  if (guards && !(await hold(scope, task, guards))) return { skipReason: SKIPPED.guard, guards };
  if (orphaned) return { skipReason: SKIPPED.parent };

  const [first] = missing;
  if (!first) return { guards };
  const excused =
    missing.some((need) => ended.get(need.task)?.verdict === 'skipped') || continuesOnError(task.onError, at);
  if (excused) return { skipReason: SKIPPED.results };
  const message = `task "${task.name.value}" needs result "${first.result}", which task "${first.task}" did not write`;
  throw new DiagnosticError('missing-result', first.span(), message, `write it to $(results.${first.result}.path)`);
}

export function isMissing({ task, result }: Need, ended: ReadonlyMap<string, TaskEnding>): boolean {
  const producer = ended.get(task);
  return result !== undefined && producer !== undefined && !producer.results?.some(({ name }) => name === result);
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

async function hold(scope: Scope, task: PipelineTask, guards: readonly PlainGuard[]): Promise<boolean> {
  // CEL is loaded when first needed, which replay can't wait for.
  const answer = guards.some((guard) => 'cel' in guard)
    ? await scope.perform('guards', () => guardsHold(guards).catch(errorMessage))
    : await guardsHold(guards);
  if (typeof answer === 'string') throw new DiagnosticError('invalid-value', spanOf(task, 'when'), answer);
  return answer;
}

import { outcomeOfFault } from '../../../dialect/index.ts';
import type { Outcome, Scope } from '../../../kernel/index.ts';
import { DiagnosticError } from '../../../manifests/index.ts';
import { baseBindings } from '../../bind/call.ts';
import type { Need } from '../../bind/dependencies.ts';
import { combinationsOf, type Combination } from '../../bind/matrix.ts';
import { bindParams } from '../../bind/params.ts';
import { bindingsOfTask, type BoundPipeline } from '../../bind/pipeline.ts';
import { paramsOf, taskCallOf, taskOf, type Child } from '../../bind/pipeline-task.ts';
import { continuesOnError } from '../../bind/task.ts';
import { CANCELLED, segmentOf, SKIPPED, type RunEnding, type TaskEnding } from '../../journal.ts';
import { Size } from '../../limits.ts';
import { combinationIdentity, type Identity } from '../../names.ts';
import { isChildPipeline, isMatrixed, type PipelineTask } from '../../schema/pipeline.ts';
import { runChild, type RunPipeline } from '../child/index.ts';
import { sizeOfRun } from '../size.ts';
import { runConditions } from './conditions.ts';
import { runMatrix } from './matrix.ts';
import { admit, reasonForInterruption, type Admission } from './skipping.ts';

/** The PipelineRun's reason, by the code of the fault that kept a task from starting. */
const REASONS = new Map([
  ['not-in-enum', 'InvalidParamValue'],
  ['invalid-expression', 'CELEvaluationFailed'],
]);

/** A PipelineRun under way, as its tasks see it. */
export interface PipelineState {
  readonly pipeline: BoundPipeline;
  readonly identity: Identity;
  /** What comes before a task's name in the labels of log lines. */
  readonly prefix: string;
  readonly ended: Map<string, TaskEnding>;
  readonly runPipeline: RunPipeline;
}

/** `barrier` says why no task may start at this moment, if none may. */
export async function runPipelineTask(
  scope: Scope,
  task: PipelineTask,
  needs: readonly Need[],
  state: PipelineState,
  barrier: () => string | undefined,
): Promise<TaskEnding> {
  const name = task.name.value;
  const kind = isMatrixed(task) ? 'Matrix' : isChildPipeline(task) ? 'PipelineRun' : 'TaskRun';
  const { result } = await scope.node(
    {
      segment: segmentOf(name),
      name,
      kind,
      after: needs.map((need) => need.task),
      tolerates: (outcome) => (outcome.result as TaskEnding).verdict === 'ignored',
      isCleanUp: state.pipeline.facts.finally.has(name),
    },
    async (own): Promise<Outcome<TaskEnding>> => {
      const cause = await own.decide('barred', () => own.interruption?.cause ?? barrier() ?? null);
      if (cause !== null) return skipped({ skipReason: reasonForInterruption(cause) }, cause);
      try {
        return await runAdmitted(own, task, needs, state);
      } catch (caught) {
        return invalid(caught);
      }
    },
  );
  state.ended.set(name, result);
  return result;
}

function skipped({ skipReason, guards }: Admission, interruptedBy?: string): Outcome<TaskEnding> {
  const result = { verdict: 'skipped', status: 'None', reason: '', skipReason, guards, interruptedBy } as const;
  return { phase: 'skipped', message: skipReason, result };
}

function invalid(caught: unknown): Outcome<TaskEnding> {
  if (!(caught instanceof DiagnosticError)) throw caught;
  const { code, message } = caught.diagnostic;
  const fault = { reason: REASONS.get(code), message };
  return outcomeOfFault<TaskEnding>(caught, { verdict: 'invalid', status: 'None', reason: '', fault });
}

async function runAdmitted(scope: Scope, task: PipelineTask, needs: readonly Need[], state: PipelineState) {
  const { pipeline, prefix } = state;
  const at = bindingsOfTask(pipeline, task);
  const site = { pipeline, task, at };
  const admission = await admit(scope, task, at, needs, state.ended);
  if (admission.skipReason) return skipped(admission);
  const ignoring = continuesOnError(task.onError, at);

  const refusal = task.conditions?.length ? await runConditions(scope, site, state) : undefined;
  if (refusal)
    return refusal.phase === 'skipped' ? skipped({ skipReason: SKIPPED.condition }) : judged(scope, refusal, false);
  const combinations = combinationsOf(task, at);
  if (combinations.length === 0) return skipped({ skipReason: SKIPPED.matrix });
  const size = sizeOfRun(scope);
  size.add(Size.ofTask(task, combinations.length));
  const excess = size.faultAt(task.name.span);
  if (excess) throw excess;

  for (const combination of combinations) bindArguments({ ...site, combination });
  const start = (within: Scope, combination: Combination, index: number) => {
    const name = task.name.value;
    const identity = combinationIdentity(state.identity, name, index, combinations.length);
    const label = combinations.length > 1 ? `${name}-${index}` : name;
    const given = { prefix: `${prefix}${label}/`, guards: admission.guards, runPipeline: state.runPipeline };
    return runChild(within, { ...site, combination, identity }, given);
  };
  if (!isMatrixed(task)) return judged(scope, await start(scope, new Map(), 0), ignoring);
  const startCell: typeof start = async (...where) => {
    const outcome = await start(...where);
    return ignoring && outcome.phase !== 'succeeded' ? markedIgnored(outcome) : outcome;
  };
  return judged(scope, await runMatrix(scope, task, combinations, startCell), ignoring, combinations.length);
}

/** Results can turn out not to fit. That is the pipeline's fault and not the task's, so `onError` doesn't cover it. */
function bindArguments(child: Child): void {
  const { setup } = child.pipeline;
  const definition = taskOf(child);
  const call = definition && taskCallOf(child, definition);
  if (call) bindParams(call, baseBindings(call, setup), setup);
  else for (const given of paramsOf(child).values()) given.value(child.at);
}

function judged(
  scope: Scope,
  outcome: Outcome<RunEnding>,
  ignoring: boolean,
  combinations?: number,
): Outcome<TaskEnding> {
  const ending = { ...outcome.result, combinations };
  if (outcome.phase === 'succeeded')
    return { ...outcome, result: { ...ending, verdict: 'succeeded', status: 'Succeeded' } };
  // On a cluster one child can be cancelled by itself.
  const wasCancelled = [CANCELLED, 'Cancelled', 'CustomRunCancelled'].includes(ending.reason);
  const interruptedBy =
    wasCancelled || ending.reason === 'PipelineRunTimeout'
      ? (scope.interruption?.cause ?? (wasCancelled ? 'stop' : undefined))
      : undefined;
  if (interruptedBy) {
    const verdict = interruptedBy === 'stop' || interruptedBy === 'terminate' ? 'cancelled' : 'failed';
    return { ...outcome, result: { ...ending, verdict, status: 'Failed', interruptedBy } };
  }
  if (!ignoring) return { ...outcome, result: { ...ending, verdict: 'failed', status: 'Failed' } };
  // Tekton renames only the failure of a container. A timeout, for one, keeps its reason.
  const reason = ['StepFailed', 'SidecarFailed'].includes(ending.reason) ? 'FailureIgnored' : ending.reason;
  const result = { ...ending, verdict: 'ignored', status: 'Failed', reason } as const;
  return { ...markedIgnored(outcome), result };
}

function markedIgnored(outcome: Outcome<RunEnding>): Outcome<RunEnding> {
  return { ...outcome, message: `${outcome.message ?? 'failed'} (ignored)` };
}

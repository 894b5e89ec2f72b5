import { outcomeOfFault } from '../../dialect/index.ts';
import { fanOut, type Outcome, type Scope } from '../../kernel/index.ts';
import type { Need } from '../bind/dependencies.ts';
import { combinationsOf, type Combination } from '../bind/matrix.ts';
import { conditionCallsOf, type Child } from '../bind/pipeline-task.ts';
import { bindingsOfTask, type BoundPipeline } from '../bind/pipeline.ts';
import { continuesOnError } from '../bind/task.ts';
import { childIdentity, type Identity } from '../names.ts';
import { isChildPipeline, isMatrixed, type PipelineTask } from '../schema/pipeline.ts';
import { knownText } from '../variables/value.ts';
import { runChild, type RunPipeline } from './child.ts';
import type { RunEnding, TaskEnding } from './records.ts';
import { mergeArtifacts } from './results.ts';
import { admit, reasonForInterruption, SKIPPED, type Admission } from './skipping.ts';
import { CANCELLED, runTask } from './task-run.ts';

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
    { segment: `task:${name}`, name, kind },
    async (own): Promise<Outcome<TaskEnding>> => {
      const cause = await own.decide('barred', () => own.interruption?.cause ?? barrier() ?? null);
      if (cause !== null) return skipped({ skipReason: reasonForInterruption(cause) }, cause);
      try {
        return await runAdmitted(own, task, needs, state);
      } catch (caught) {
        return outcomeOfFault<TaskEnding>(caught, { verdict: 'invalid', status: 'None', reason: '' });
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

  const start = (within: Scope, combination: Combination, index: number) => {
    const name = combinations.length > 1 ? `${task.name.value}-${index}` : task.name.value;
    const child = { ...site, combination, identity: childIdentity(state.identity, `-${name}`) };
    return runChild(within, child, {
      prefix: `${prefix}${name}/`,
      guards: admission.guards,
      runPipeline: state.runPipeline,
    });
  };
  if (!isMatrixed(task)) return judged(scope, await start(scope, new Map(), 0), ignoring);
  const segmentOf = (index: number) => `combination:${index}`;
  const outcomes = await fanOut(scope, {
    count: combinations.length,
    segmentOf,
    visit: (index) => {
      const combination: Combination = combinations[index] ?? new Map();
      const name = `${task.name.value}-${index} (${[...combination.values()].map(({ text }) => shortened(knownText(text))).join(', ')})`;
      const kind = isChildPipeline(task) ? 'PipelineRun' : 'TaskRun';
      return scope.node({ segment: segmentOf(index), name, kind }, (cell) => start(cell, combination, index));
    },
  });
  return judged(scope, gathered(outcomes), ignoring, combinations.length);
}

function shortened(text = ''): string {
  const line = text.slice(0, 41).replace(/\s+/g, ' ');
  return text.length > 40 ? `${line.slice(0, 39)}…` : line;
}

/** Gives the first Condition that did not hold, as skipped, or that could not be checked. */
async function runConditions(scope: Scope, site: Omit<Child, 'combination'>, state: PipelineState) {
  const outcomes = await Promise.all(
    conditionCallsOf(site).map((call, index) => {
      const name = `${call.definition.resource.name?.value}-${index}`;
      const identity = childIdentity(state.identity, `-${site.task.name.value}-${name}`);
      const prefix = `${state.prefix}${site.task.name.value}/${name}/`;
      return scope.node(
        { segment: `condition:${index}`, name, kind: 'Condition' },
        async (own): Promise<Outcome<RunEnding>> => {
          const outcome = await runTask(own, { ...call, identity }, prefix, site.pipeline.setup);
          return outcome.result.reason === 'StepFailed' ? { ...outcome, phase: 'skipped' } : outcome;
        },
      );
    }),
  );
  return (
    outcomes.find(({ phase }) => phase === 'failed' || phase === 'error') ??
    outcomes.find(({ phase }) => phase === 'skipped')
  );
}

/** Each result becomes an array, in the order of the combinations. */
function gathered(outcomes: readonly Outcome<RunEnding>[]): Outcome<RunEnding> {
  const values = new Map<string, string[]>();
  for (const { name, value } of outcomes.flatMap(({ result }) => result.results ?? [])) {
    if (typeof value === 'string') values.set(name, [...(values.get(name) ?? []), value]);
  }
  const failures = outcomes.filter(({ phase }) => phase !== 'succeeded');
  const result = {
    reason: (failures[0] ?? outcomes[0])?.result.reason ?? 'Succeeded',
    results: [...values].map(([name, value]) => ({ name, value })),
    artifacts: mergeArtifacts(outcomes.map((outcome) => outcome.result.artifacts)),
  };
  if (failures.length === 0) return { phase: 'succeeded', result };
  return { phase: 'failed', message: `${failures.length} of ${outcomes.length} combinations failed`, result };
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
  const interruptedBy = [CANCELLED, 'Cancelled', 'PipelineRunTimeout'].includes(ending.reason)
    ? scope.interruption?.cause
    : undefined;
  if (interruptedBy) {
    const verdict = interruptedBy === 'stop' || interruptedBy === 'terminate' ? 'cancelled' : 'failed';
    return { ...outcome, result: { ...ending, verdict, status: 'Failed', interruptedBy } };
  }
  if (!ignoring) return { ...outcome, result: { ...ending, verdict: 'failed', status: 'Failed' } };
  const result = { ...ending, verdict: 'ignored', status: 'Failed', reason: 'FailureIgnored' } as const;
  return { ...outcome, message: `${outcome.message ?? 'failed'} (ignored)`, result };
}

import { outcomeOfFault } from '../../../dialect/index.ts';
import { runGraph, untilStopped, withDeadline, type Outcome, type Scope } from '../../../kernel/index.ts';
import type { Setup } from '../../bind/call.ts';
import { graphOf, needsOf } from '../../bind/dependencies.ts';
import { bindPipeline, type PipelineCall } from '../../bind/pipeline.ts';
import { FINALLY_FACT, segmentOf, type RunEnding, type TaskEnding } from '../../journal.ts';
import { noteParams, noteTasks } from '../notes.ts';
import type { Running } from '../task/task-run.ts';
import { deadlinesOf } from './deadlines.ts';
import { runPipelineTask, type PipelineState } from './pipeline-task.ts';
import { withResults } from './results.ts';
import { statusOfTasks, verdictOf } from './verdict.ts';

const REQUESTS = new Map([
  ['Cancelled', 'terminate'],
  ['PipelineRunCancelled', 'terminate'],
  ['CancelledRunFinally', 'stop'],
  ['StoppedRunFinally', 'drain'],
]);

/** Runs a PipelineRun in the scope's node: its graph of tasks, then its finally tasks. */
export async function runPipeline(
  scope: Scope,
  call: Running<PipelineCall>,
  prefix: string,
  setup: Setup,
): Promise<Outcome<RunEnding>> {
  const progress: { ended: Map<string, TaskEnding>; status?: string } = { ended: new Map() };
  const { identity, settings, caller } = call;
  let state: PipelineState;
  try {
    state = { pipeline: bindPipeline(call, setup, progress), identity, prefix, ended: progress.ended, runPipeline };
  } catch (caught) {
    return outcomeOfFault(caught, { reason: 'PipelineValidationFailed' });
  }
  noteParams(scope, call, state.pipeline.bindings);
  const { facts } = state.pipeline;
  scope.expect(() => [...facts.tasks.keys(), ...facts.finally.keys()].map(segmentOf));
  // A child pipeline feels a request to end the run only as its parent's interruption.
  const request = () => (caller?.outermost ? (REQUESTS.get(settings.status ?? '') ?? scope.ending) : undefined);
  const deadlines = deadlinesOf(identity.name, settings.timeouts ?? {});

  await withDeadline(scope, deadlines.pipeline, async (whole) => {
    const graph = (outer: Scope) =>
      withDeadline(outer, deadlines.tasks, (limited) => runTasks(limited, state, request));
    await (caller?.outermost ? untilStopped(whole, graph) : graph(whole));
    if (state.pipeline.facts.finally.size === 0) return;
    progress.status = statusOfTasks([...progress.ended.values()]);
    await whole.decide(FINALLY_FACT, (now) => now);
    await withDeadline(whole, deadlines.finally, (limited) => runFinally(limited, state, request));
  });
  const requested = await scope.decide('requested', () => request() ?? null);
  return withResults(verdictOf([...progress.ended.values()], requested, identity.name, deadlines), state);
}

/** After a failure, tasks that are running go on to their end, and no other starts. */
function runTasks(scope: Scope, state: PipelineState, request: () => string | undefined): Promise<void> {
  const { tasks } = state.pipeline.facts;
  const needs = new Map([...tasks].map(([name, task]) => [name, needsOf(state.pipeline, task)]));
  let failed = false;
  const barrier = () => request() ?? (failed ? 'failure' : undefined);
  const graph = graphOf(needs);
  noteTasks(scope, graph, state.pipeline.facts.finally.keys());
  return runGraph(graph, async (name) => {
    const task = tasks.get(name);
    const ending = task && (await runPipelineTask(scope, task, needs.get(name) ?? [], state, barrier));
    if (ending && ['failed', 'invalid', 'cancelled'].includes(ending.verdict)) failed = true;
  });
}

function runFinally(scope: Scope, state: PipelineState, request: () => string | undefined): Promise<void> {
  const { finally: tasks } = state.pipeline.facts;
  const barrier = () => (request() === 'terminate' ? 'terminate' : undefined);
  return runGraph(new Map([...tasks.keys()].map((name) => [name, []])), async (name) => {
    const task = tasks.get(name);
    if (task) await runPipelineTask(scope, task, needsOf(state.pipeline, task), state, barrier);
  });
}

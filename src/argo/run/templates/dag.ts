import { notePlan } from '../../../dialect/index.ts';
import type { TaskResult } from '../../../expr/depends.ts';
import { runGraph, wentWrong, type Scope } from '../../../kernel/index.ts';
import { spanOf } from '../../../manifests/index.ts';
import { phaseOf, type NodeOutcome } from '../../model/journal.ts';
import { graphOf, type TaskGraph } from '../../model/task-graph.ts';
import { over, type Bindings, type Calls } from '../../references/bindings.ts';
import { resolveString } from '../../references/resolve.ts';
import type { Call, Dag } from '../../schema/template.ts';
import { whyCutShort } from '../boundary.ts';
import { omitCall, runCall, unstartedCall, type CallEnd, type CallSite } from '../call.ts';
import type { Activation, Boundary, Ended } from '../context.ts';
import { Daemons } from '../daemons.ts';
import { failed, isTolerated } from '../outcomes.ts';
import { succeedWithOutputs } from '../values/outputs.ts';

interface Failure {
  readonly phase: NodeOutcome['phase'];
  readonly id: string;
  readonly label: string;
}

type EndOf = (task: string) => CallEnd | undefined;

export async function runDag(scope: Scope, boundary: Boundary, activation: Activation, dag: Dag): Promise<NodeOutcome> {
  const graph = graphOf(dag);
  const targets = graph.targets(dag.target && resolveString(dag.target, activation.bindings), spanOf(dag, 'target'));
  const wanted = new Set(graph.withAncestors(targets));
  const ends = new Map<string, CallEnd>();
  const failures = new Map<string, Failure>();
  const daemons = new Daemons();
  const seeing = (tasks: Calls): Bindings => ({
    ...activation.bindings,
    tasks: over(tasks, activation.bindings.tasks),
  });
  const siteOf = (call: Call, endOf: EndOf): CallSite => {
    const name = call.name.value;
    const after = graph.dependencies.get(name);
    // A task sees only what it waits for, even if another has happened to end already.
    const bindings = seeing({
      get: (other) => (graph.follows(name, other) ? endOf(other)?.view : undefined),
      keys: () => graph.withAncestors(after ?? []),
    });
    return {
      frame: 'tasks',
      call,
      owner: activation.template,
      parentName: activation.name,
      info: after?.length ? { after } : {},
      bindings,
    };
  };

  const dependencies = new Map([...graph.dependencies].filter(([name]) => wanted.has(name)));
  notePlan(scope, () => [...dependencies].map(([name, after]) => ({ name, after })));
  scope.expect(() => wanted);
  await runGraph(dependencies, async (name) => {
    const call = graph.tasks.get(name);
    const awaited = graph.dependencies.get(name) ?? [];
    if (!call || !awaited.every((other) => ends.get(other)?.ended)) return;
    const dead = await daemons.dead(scope, `daemons:${name}`, awaited);
    const endOf: EndOf = (other) => dead.get(other) ?? ends.get(other);
    const end = await (isDue(graph, name, endOf) ? runCall : omitCall)(scope, boundary, siteOf(call, endOf));
    ends.set(name, end);
    daemons.watch(name, end);
    // A task that ran answers for itself; one that didn't passes on the failure before it.
    const before = (other: string) => failureOf(dead.get(other)) ?? failures.get(other);
    const failure = end.ended?.phase === 'skipped' ? inherited(graph, awaited, before, end.ended) : failureOf(end);
    if (failure) failures.set(name, failure);
  });

  const dead = await daemons.dead(scope, 'daemons');
  const endOf: EndOf = (name) => dead.get(name) ?? ends.get(name);
  const result = { targets };
  const blamed = targets.flatMap((name) => {
    const [call, failure] = [graph.tasks.get(name), failureOf(dead.get(name)) ?? failures.get(name)];
    return call && failure && !isTolerated(call, failure) ? failure : [];
  });
  const failure = blamed.at(dag.failFast === false ? -1 : 0);
  const isCutShort = boundary.failFast?.tripped === true || targets.some((name) => !ends.get(name)?.ended);
  const cause = whyCutShort(scope, boundary);
  if (isCutShort || (cause !== undefined && failures.size + dead.size > 0)) return failed(cause, result);
  if (failure)
    return {
      phase: failure.phase,
      message: `task "${failure.label}" failed`,
      result: { ...result, failedChild: failure.id },
    };

  const viewOf = (name: string) => {
    const call = graph.tasks.get(name);
    return call && (endOf(name) ?? unstartedCall(boundary, siteOf(call, endOf))).view;
  };
  return succeedWithOutputs(scope, activation, seeing({ get: viewOf, keys: () => graph.tasks.keys() }), result);
}

function failureOf(end: CallEnd | undefined): Failure | undefined {
  return end?.ended && wentWrong(end.ended) ? { phase: end.ended.phase, id: end.id, label: end.label } : undefined;
}

/** A task that `when` skipped has got past any failure that `continueOn` allowed. */
function inherited(
  graph: TaskGraph,
  awaited: readonly string[],
  failureIn: (task: string) => Failure | undefined,
  { result }: Ended,
) {
  return awaited.flatMap((other) => {
    const [call, failure] = [graph.tasks.get(other), failureIn(other)];
    return call && failure && (result.omitted || !isTolerated(call, failure)) ? failure : [];
  })[0];
}

function isDue(graph: TaskGraph, name: string, endOf: EndOf): boolean {
  const condition = graph.conditions.get(name);
  if (condition && 'evaluate' in condition)
    return condition.evaluate((task, result) => has(endOf(task)?.ended, result));
  return (graph.dependencies.get(name) ?? []).every((other) => {
    const [call, ended] = [graph.tasks.get(other), endOf(other)?.ended];
    return call && ended && !ended.result.omitted && isTolerated(call, ended);
  });
}

function has(ended: Ended | undefined, result: TaskResult): boolean {
  if (!ended) return false;
  const { gathered, ip } = ended.result;
  if (result === 'AnySucceeded') return gathered?.anySucceeded === true;
  if (result === 'AllFailed') return gathered?.allFailed === true;
  if (ip !== undefined) return result === 'Daemoned';
  return phaseOf(ended) === (result === 'Errored' ? 'Error' : result);
}

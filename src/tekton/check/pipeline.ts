import { didYouMean, spanOf } from '../../manifests/index.ts';
import type { Setup } from '../bind/call.ts';
import { displayNameOf } from '../bind/display-name.ts';
import { combinationsOf } from '../bind/matrix.ts';
import { bindParams } from '../bind/params.ts';
import {
  conditionCallsOf,
  paramsOf,
  pipelineCallOf,
  pipelineOf,
  taskCallOf,
  taskOf,
  workspacesOf,
  type Child,
} from '../bind/pipeline-task.ts';
import { bindingsOfTask, bindPipeline, type BoundPipeline, type PipelineCall } from '../bind/pipeline.ts';
import { continuesOnError } from '../bind/task.ts';
import { bindWorkspaces } from '../bind/workspaces.ts';
import type { Definition } from '../definitions.ts';
import { Size } from '../limits.ts';
import { aValueOf } from '../schema/params.ts';
import { allTasksOf, MAX_NESTING, type PipelineSpec, type PipelineTask } from '../schema/pipeline.ts';
import type { Bindings } from '../variables/bindings.ts';
import { expandValue } from '../variables/expand.ts';
import { resolverFor } from '../variables/resolver.ts';
import { typeOf } from '../variables/value.ts';
import { checkArguments } from './arguments.ts';
import { checkPipelineRules } from './pipeline-rules.ts';
import { checkTask } from './task.ts';
import { checkGuard } from './texts.ts';

/**
 * Child pipelines are followed once each, so that a check can't take longer than reading the files. Where params
 * may choose a remote definition, a run follows each once for every set of values.
 */
interface Trail {
  readonly ancestors: readonly PipelineSpec[];
  /** With what each starts. */
  readonly followed: Map<PipelineSpec, Map<string, Size>>;
}

/** Gives how much the pipeline starts if no task is skipped. Only the run can count a matrix that results fill. */
export function checkPipeline(
  call: PipelineCall,
  setup: Setup,
  trail: Trail = { ancestors: [], followed: new Map() },
): Size {
  const { spec } = call.definition;
  const pipeline = bindPipeline(call, setup);
  checkPipelineRules(pipeline);
  const below = { ...trail, ancestors: [...trail.ancestors, spec] };
  let size = new Size();
  for (const task of allTasksOf(spec)) {
    size.add(checkPipelineTask(pipeline, task, below));
    const fault = size.faultAt(task.name.span);
    if (!fault) continue;
    setup.report.add(fault.diagnostic);
    // The pipelines around this one need not be blamed too.
    size = new Size();
  }
  checkResults(pipeline);
  for (const { pipelineTaskName: name } of call.settings.taskRunSpecs ?? []) {
    if (pipeline.facts.tasks.has(name.value) || pipeline.facts.finally.has(name.value)) continue;
    const hint = didYouMean(name.value, [...pipeline.facts.tasks.keys(), ...pipeline.facts.finally.keys()]);
    setup.report.error('unknown-name', name.span, `the pipeline has no task "${name.value}"`, hint);
  }
  return size;
}

function checkResults({ call, bindings }: BoundPipeline): void {
  for (const result of call.definition.spec.results ?? []) {
    const given = typeOf(expandValue(result.value, { ...bindings, section: 'results' }));
    if (!result.type || !given || given === result.type) continue;
    const message = `result "${result.name.value}" is declared as ${aValueOf(result.type)}, but will be ${aValueOf(given)}`;
    bindings.report.warning('wrong-type', spanOf(result, 'type'), message);
  }
}

function checkPipelineTask(pipeline: BoundPipeline, task: PipelineTask, trail: Trail): Size {
  const at = bindingsOfTask(pipeline, task);
  const site = { pipeline, task, at };
  const resolve = resolverFor(() => at);
  for (const guard of task.when ?? []) checkGuard(guard, resolve);
  if (continuesOnError(task.onError, at) && task.retries) {
    at.report.error('conflict', spanOf(task, 'retries'), `"retries" can't be used with "onError: continue"`);
  }
  for (const call of conditionCallsOf(site)) checkTask(call, pipeline.setup);
  for (const { value } of (task.taskRef ?? task.pipelineRef)?.params ?? []) expandValue(value, at);

  const [definition, nested] = [taskOf(site), pipelineOf(site)];
  checkArguments(site, definition?.spec);
  const combinations = combinationsOf(task, at);
  const size = Size.ofTask(task, combinations.length);
  for (const combination of combinations) {
    const child = { ...site, combination };
    displayNameOf(child);
    if (definition) checkTask(taskCallOf(child, definition), pipeline.setup);
    else if (nested) size.add(checkChildPipeline(child, nested, trail));
  }
  if (combinations.length === 0 || !(definition ?? nested)) {
    for (const given of paramsOf({ ...site, combination: new Map() }).values()) given.value(at);
    workspacesOf(site);
  }
  return size;
}

function checkChildPipeline(child: Child, definition: Definition<PipelineSpec>, trail: Trail): Size {
  const { setup } = child.pipeline;
  const call = pipelineCallOf(child, definition);
  const followed = trail.followed.get(definition.spec) ?? new Map<string, Size>();
  const values = setup.run && setup.definitions.hasResolvers ? valuesOf(call, child.at) : '';
  if (trail.ancestors.includes(definition.spec) || trail.ancestors.length > MAX_NESTING) {
    const fault = trail.ancestors.includes(definition.spec)
      ? 'runs a pipeline that it is part of'
      : `nests more than ${MAX_NESTING} deep`;
    setup.report.error('cycle', spanOf(child.task, 'pipelineRef'), `task "${child.task.name.value}" ${fault}`);
    return new Size();
  }
  const known = followed.get(values);
  if (known) {
    bindParams(call, { ...child.at, pipelineTask: undefined }, setup);
    bindWorkspaces(call, setup);
    return known;
  }
  const size = checkPipeline(call, setup, trail);
  trail.followed.set(definition.spec, followed.set(values, size));
  return size;
}

function valuesOf({ params, outer }: PipelineCall, at: Bindings): string {
  const given = [...params].map(([name, param]) => [name, param.value(at)]);
  const seen = [...(outer?.params.names() ?? [])].map((name) => [name, outer?.params.get(name)]);
  return JSON.stringify([given, seen], (key, value: unknown) =>
    key === 'within' ? undefined : value instanceof Map ? [...value] : value,
  );
}

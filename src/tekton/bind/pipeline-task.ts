import { byName, mergeOver, refuseUnsupported, Unsupported } from '../../dialect/index.ts';
import { didYouMean, spanOf } from '../../manifests/index.ts';
import type { Definition } from '../definitions.ts';
import type { Identity } from '../names.ts';
import type { PipelineSpec, PipelineTask } from '../schema/pipeline.ts';
import type { ResourceUse } from '../schema/pipeline-resources.ts';
import type { TaskSettings } from '../schema/runs.ts';
import type { TaskSpec } from '../schema/task.ts';
import type { Bindings } from '../variables/bindings.ts';
import { matchesIn } from '../variables/match.ts';
import type { Call, GivenParam } from './call.ts';
import { lookUp, lookUpRef, lookUpTask } from './find/index.ts';
import type { Combination } from './matrix.ts';
import { childMetadata } from './metadata.ts';
import { givenParams } from './params.ts';
import { isCustomTask, type BoundPipeline, type PipelineCall } from './pipeline.ts';
import type { GivenResource } from './resources.ts';
import type { TaskCall } from './task.ts';
import { narrowed, type GivenWorkspace } from './workspaces.ts';

/** A pipeline task, and what its texts can refer to. */
export interface TaskSite {
  readonly pipeline: BoundPipeline;
  readonly task: PipelineTask;
  readonly at: Bindings;
}

/** One run that a pipeline task starts. */
export interface Child extends TaskSite {
  readonly combination: Combination;
  readonly identity?: Identity;
}

export function taskOf({ pipeline, task, at }: TaskSite): Definition<TaskSpec> | undefined {
  const { setup, call } = pipeline;
  const { resource } = call.definition;
  if (isCustomTask(task)) {
    if (setup.run && !setup.run.options.mocks && !setup.options.onCluster)
      refuseUnsupported(refusalOfCustom(task), setup.report);
    return undefined;
  }
  if (task.taskSpec) return { spec: task.taskSpec, resource, inline: true };
  return task.taskRef && lookUpTask(task.taskRef, resource, at, setup);
}

export function refusalOfCustom(task: PipelineTask): Unsupported {
  const message = `task "${task.name.value}" can't run here: a custom task needs its controller, on a cluster`;
  return new Unsupported(spanOf(task.taskRef ?? task.taskSpec ?? task, 'kind'), message);
}

export function pipelineOf({ pipeline, task, at }: TaskSite): Definition<PipelineSpec> | undefined {
  const { resource } = pipeline.call.definition;
  if (task.pipelineSpec) return { spec: task.pipelineSpec, resource, inline: true };
  return task.pipelineRef && lookUpRef('Pipeline', task.pipelineRef, resource, at, pipeline.setup);
}

export function taskCallOf(child: Child, definition: Definition<TaskSpec>): TaskCall {
  const { pipeline, task } = child;
  return {
    ...callOf(child, definition),
    workspaces: workspacesOf(child),
    resources: {
      inputs: resourcesOf(child, task.resources?.inputs),
      outputs: resourcesOf(child, task.resources?.outputs),
    },
    settings: settingsOf(child),
    retries: task.retries,
    metadata: child.identity && childMetadata(pipeline, task),
  };
}

export function pipelineCallOf(child: Child, definition: Definition<PipelineSpec>): PipelineCall {
  const { pipeline, task } = child;
  return {
    ...callOf(child, definition),
    workspaces: workspacesOf(child),
    resources: new Map(),
    settings: { taskRunTemplate: pipeline.call.settings.taskRunTemplate },
    metadata: child.identity && childMetadata(pipeline, task),
  };
}

/** The calls of a task's Conditions, each of which must succeed for the task to run. */
export function conditionCallsOf(child: TaskSite): TaskCall[] {
  const { pipeline, task, at } = child;
  return (task.conditions ?? []).flatMap(({ conditionRef, params, resources }) => {
    const definition = lookUp('Condition', conditionRef, pipeline.call.definition.resource, pipeline.setup);
    if (!definition) return [];
    return {
      definition,
      caller: { span: conditionRef.span, name: `condition "${conditionRef.value}"` },
      params: givenParams(params, at),
      workspaces: new Map(),
      resources: { inputs: resourcesOf(child, resources), outputs: new Map() },
      settings: { ...settingsOf(child), stepSpecs: undefined, sidecarSpecs: undefined },
    };
  });
}

export function paramsOf({ task, at, combination }: Child): Map<string, GivenParam> {
  const params = givenParams(task.params, at);
  for (const [name, { param, text }] of combination) {
    params.set(name, { span: spanOf(param, 'value'), written: param.value, value: () => ({ type: 'string', text }) });
  }
  return params;
}

function callOf<Spec>(child: Child, definition: Definition<Spec>): Call<Spec> {
  const { task, at, identity } = child;
  const caller = { span: task.name.span, name: `task "${task.name.value}"` };
  return { definition, caller, outer: definition.inline ? at : undefined, params: paramsOf(child), identity };
}

export function settingsOf({ pipeline, task }: TaskSite): TaskSettings {
  const own = pipeline.taskRunSpecs.get(task.name.value) ?? [];
  const merged = own.reduce<TaskSettings>(mergeOver, pipeline.call.settings.taskRunTemplate ?? {});
  return { ...merged, timeout: merged.timeout ?? task.timeout };
}

/** The names of the pipeline's workspaces that a task gets. */
export function workspacesUsedBy(pipeline: BoundPipeline, task: PipelineTask): string[] {
  const handed = (task.workspaces ?? []).map(({ name, workspace = name }) => workspace.value);
  return [...handed, ...propagatedWorkspaces(pipeline, task)];
}

/** Those that an inline spec uses without being handed them. */
function propagatedWorkspaces({ workspaces }: BoundPipeline, task: PipelineTask): string[] {
  const { taskSpec, pipelineSpec, params } = task;
  if (workspaces.size === 0 || !(taskSpec ?? pipelineSpec)) return [];
  const handed = new Set(task.workspaces?.map(({ name }) => name.value));
  const mentioned = matchesIn([taskSpec, params]).flatMap(({ variable, names }) =>
    variable.pattern.startsWith('workspaces.') ? names.slice(0, 1) : [],
  );
  const mounted = [...(taskSpec?.steps ?? []), ...(taskSpec?.sidecars ?? [])].flatMap((step) => step.workspaces ?? []);
  const used = pipelineSpec ? workspaces.keys() : [...mentioned, ...mounted.map(({ name }) => name.value)];
  return [...new Set(used)].filter((name) => workspaces.has(name) && !handed.has(name));
}

export function workspacesOf({ pipeline, task, at }: TaskSite): Map<string, GivenWorkspace> {
  const given = new Map<string, GivenWorkspace>();
  for (const { name, workspace = name, subPath } of task.workspaces ?? []) {
    const found = pipeline.workspaces.get(workspace.value);
    if (!found) {
      const hint = didYouMean(workspace.value, pipeline.workspaces.keys());
      at.report.error('unknown-name', workspace.span, `the pipeline has no workspace "${workspace.value}"`, hint);
    }
    given.set(name.value, narrowed(found ?? { span: name.span }, name.span, subPath, at));
  }
  for (const name of propagatedWorkspaces(pipeline, task)) {
    const found = pipeline.workspaces.get(name);
    if (found) given.set(name, narrowed(found, task.name.span, undefined, at));
  }
  return given;
}

function resourcesOf({ pipeline, task }: TaskSite, uses: readonly ResourceUse[] = []) {
  const { call, carried } = pipeline;
  const given = new Map<string, GivenResource>();
  for (const { name, resource, from } of uses) {
    const found = call.resources.get(resource.value);
    const slot = byName(call.definition.spec.resources).get(resource.value);
    if (!found && call.caller && slot?.optional) continue;
    const own = `${task.name.value}/${resource.value}`;
    const copyFrom = from?.map((earlier) => `${earlier.value}/${resource.value}`);
    given.set(name.value, { ...found, span: name.span, copyFrom, copyTo: carried.has(own) ? own : undefined });
  }
  return given;
}

import { byName } from '../../dialect/index.ts';
import type { ResultSpec } from '../schema/params.ts';
import { allTasksOf, type PipelineSpec, type PipelineTask } from '../schema/pipeline.ts';
import type { PipelineRunSpec, Timeouts } from '../schema/runs.ts';
import type { Bindings, PipelineFacts, PipelineProgress } from '../variables/bindings.ts';
import { matchesIn } from '../variables/match.ts';
import { baseBindings, type Call, type Setup } from './call.ts';
import { lookUpTask } from './find/index.ts';
import { bindParams } from './params.ts';
import { bindResources, type GivenResources } from './resources.ts';
import type { Metadata } from './task.ts';
import { bindWorkspaces, type GivenWorkspaces } from './workspaces.ts';

type TaskRunSpecs = NonNullable<PipelineRunSpec['taskRunSpecs']>;

/** All that makes one PipelineRun. */
export interface PipelineCall extends Call<PipelineSpec> {
  readonly workspaces: GivenWorkspaces;
  readonly resources: GivenResources;
  readonly settings: Pick<PipelineRunSpec, 'taskRunTemplate' | 'taskRunSpecs' | 'status'> & {
    readonly timeouts?: Timeouts;
  };
  readonly metadata?: Metadata;
}

export interface BoundPipeline {
  readonly call: PipelineCall;
  readonly setup: Setup;
  readonly bindings: Bindings;
  readonly facts: PipelineFacts;
  readonly workspaces: GivenWorkspaces;
  readonly taskRunSpecs: ReadonlyMap<string, TaskRunSpecs>;
  /** `TASK/RESOURCE` for each output that a later task takes with `from`. */
  readonly carried: ReadonlySet<string>;
}

export function bindPipeline(call: PipelineCall, setup: Setup, progress?: PipelineProgress): BoundPipeline {
  const { definition, identity } = call;
  const { spec, resource } = definition;
  const workspaces = bindWorkspaces(call, setup);
  bindResources(spec.resources, call.resources, 'inputs', call.caller, setup);

  const declaredResults = (task: PipelineTask): readonly ResultSpec[] | undefined => {
    const { taskSpec, taskRef } = task;
    if (isCustomTask(task) || matchesIn(taskRef).some(({ variable }) => variable.where !== 'anywhere'))
      return undefined;
    const found = taskSpec ?? (taskRef && lookUpTask(taskRef, resource, bindings, setup)?.spec);
    return found && (found.results ?? []);
  };
  const facts: PipelineFacts = {
    name: definition.inline ? identity?.name : resource.name?.value,
    run: identity,
    workspaces,
    tasks: byName(spec.tasks),
    finally: byName(spec.finally),
    declaredResults,
    progress,
  };
  const { report, keepUnresolved } = baseBindings(call, setup);
  const bindings: Bindings = bindParams(call, { report, keepUnresolved, pipeline: facts }, setup);

  const taskRunSpecs = new Map<string, TaskRunSpecs>();
  for (const settings of call.settings.taskRunSpecs ?? []) {
    const name = settings.pipelineTaskName.value;
    taskRunSpecs.set(name, [...(taskRunSpecs.get(name) ?? []), settings]);
  }
  const carried = allTasksOf(spec)
    .flatMap(inputsOf)
    .flatMap(({ resource: used, from = [] }) => from.map((task) => `${task.value}/${used.value}`));
  return { call, setup, bindings, facts, workspaces, taskRunSpecs, carried: new Set(carried) };
}

export function bindingsOfTask({ bindings, facts }: BoundPipeline, task: PipelineTask): Bindings {
  return {
    ...bindings,
    section: facts.finally.get(task.name.value) === task ? 'finally' : 'tasks',
    pipelineTask: task,
  };
}

/** The PipelineResources that a task and its Conditions read. */
export function inputsOf({ resources, conditions = [] }: PipelineTask) {
  return [...(resources?.inputs ?? []), ...conditions.flatMap((condition) => condition.resources ?? [])];
}

/** One that another controller would run. Old files name Tekton's own `apiVersion` on an ordinary reference. */
export function isCustomTask({ taskRef, taskSpec }: PipelineTask): boolean {
  const { apiVersion, kind } = taskRef ?? taskSpec ?? {};
  if (!apiVersion) return taskSpec !== undefined && kind !== undefined;
  return !(taskRef && apiVersion.value.startsWith('tekton.dev/') && /^(?:Cluster)?Task$/.test(kind?.value ?? 'Task'));
}

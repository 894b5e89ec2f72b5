import type { Program } from '../../dialect/index.ts';
import type { JsonObject, Resource, Text } from '../../manifests/index.ts';
import type { Definition } from '../definitions.ts';
import type { Identity } from '../names.ts';
import type { PipelineSpec } from '../schema/pipeline.ts';
import { DEFAULT_TIMEOUT_MS, type PipelineRunSpec, type TaskRunSpec } from '../schema/runs.ts';
import type { TaskSpec } from '../schema/task.ts';
import type { Setup } from './call.ts';
import { lookUpRef, lookUpTask } from './find/index.ts';
import { bindingsOfRef } from './find/run-ref.ts';
import { metadataOfRun } from './metadata.ts';
import { paramsOfRun, resourcesOfRun, workspacesOfRun } from './options.ts';
import type { PipelineCall } from './pipeline.ts';
import type { TaskCall } from './task.ts';

export type OutermostCall =
  | { readonly kind: 'TaskRun'; readonly call: TaskCall; readonly run?: TaskRunSpec; readonly alone?: LoneTask }
  | {
      readonly kind: 'PipelineRun';
      readonly call: PipelineCall;
      readonly run?: PipelineRunSpec;
      readonly alone?: undefined;
    };

/** A pipeline's task that runs without the others. */
interface LoneTask {
  readonly name: string;
  readonly takes: Program['takes'];
  /** Of the TaskRun that it makes. */
  readonly spec: JsonObject;
}

export interface OutermostSetup extends Setup {
  /** Takes the task that `only` names out of its pipeline. */
  readonly isolate?: (resource: Resource, only: Text, setup: Setup, identity?: Identity) => OutermostCall | undefined;
}

/** What a TaskRun or PipelineRun asks for, or a Task or Pipeline that is started by itself, with the user's options. */
export function outermostCall(
  resource: Resource,
  setup: OutermostSetup,
  identity?: Identity,
): OutermostCall | undefined {
  const { isolate, ...whole } = setup;
  const only = setup.run?.options.only;
  if (isolate && only) return isolate(resource, only, whole, identity);
  return (resource.kind.value.startsWith('Pipeline') ? pipelineCall : taskCall)(resource, setup, identity);
}

function pipelineCall(resource: Resource, setup: Setup, identity?: Identity): OutermostCall | undefined {
  const run = setup.definitions.read(resource, 'PipelineRun')?.spec;
  const definition = run ? pipelineOfRun(run, resource, setup) : setup.definitions.read(resource, 'Pipeline');
  if (!definition) return undefined;
  const call: PipelineCall = {
    ...callOf(resource, definition, run, setup, identity),
    resources: resourcesOfRun(definition.spec.resources, run?.resources, resource, setup),
    settings: { ...run, timeouts: { pipeline: DEFAULT_TIMEOUT_MS, ...run?.timeouts } },
  };
  return { kind: 'PipelineRun', call, run };
}

function taskCall(resource: Resource, setup: Setup, identity?: Identity): OutermostCall | undefined {
  const run = setup.definitions.read(resource, 'TaskRun')?.spec;
  const definition = run ? taskOfRun(run, resource, setup) : setup.definitions.readTask(resource);
  if (!definition) return undefined;
  const slots = definition.spec.resources;
  const call: TaskCall = {
    ...callOf(resource, definition, run, setup, identity),
    resources: {
      inputs: resourcesOfRun(slots?.inputs, run?.resources?.inputs, resource, setup),
      outputs: resourcesOfRun(slots?.outputs, run?.resources?.outputs, resource, setup),
    },
    settings: { timeout: DEFAULT_TIMEOUT_MS, ...run },
    retries: run?.retries,
  };
  return { kind: 'TaskRun', call, run };
}

function pipelineOfRun({ pipelineSpec, pipelineRef, params }: PipelineRunSpec, resource: Resource, setup: Setup) {
  if (pipelineSpec) return { spec: pipelineSpec, resource, inline: true };
  return pipelineRef && lookUpRef('Pipeline', pipelineRef, resource, bindingsOfRef(resource, params, setup), setup);
}

function taskOfRun({ taskSpec, taskRef, params }: TaskRunSpec, resource: Resource, setup: Setup) {
  return taskSpec
    ? { spec: taskSpec, resource, inline: true }
    : taskRef && lookUpTask(taskRef, resource, bindingsOfRef(resource, params, setup), setup);
}

function callOf<Spec extends TaskSpec | PipelineSpec>(
  resource: Resource,
  definition: Definition<Spec>,
  run: TaskRunSpec | PipelineRunSpec | undefined,
  setup: Setup,
  identity: Identity | undefined,
) {
  const { kind, name = resource.generateName } = resource;
  return {
    definition,
    identity,
    caller: { span: (name ?? kind).span, name: `${kind.value} "${name?.value}"`, outermost: true },
    params: paramsOfRun(definition.spec.params, run?.params, setup),
    workspaces: workspacesOfRun(definition.spec, run, identity?.uid ?? '', setup),
    metadata: metadataOfRun(resource),
  };
}

import { parseDocuments, Report, Source, type Resource, type Text } from '../../manifests/index.ts';
import type { Definition } from '../definitions.ts';
import type { Identity } from '../names.ts';
import { writtenValue, type ParamSpec, type WrittenValue } from '../schema/params.ts';
import type { ResourceBinding, ResourceSlot } from '../schema/pipeline-resources.ts';
import type { PipelineSpec } from '../schema/pipeline.ts';
import { DEFAULT_TIMEOUT_MS, type PipelineRunSpec, type TaskRunSpec } from '../schema/runs.ts';
import type { TaskSpec } from '../schema/task.ts';
import { expandValue } from '../variables/expand.ts';
import type { GivenParam, Setup } from './call.ts';
import { lookUp, lookUpRef, lookUpTask } from './look-up.ts';
import { metadataOfRun } from './metadata.ts';
import { givenParams } from './params.ts';
import type { PipelineCall } from './pipeline.ts';
import { givenResources } from './resources.ts';
import type { TaskCall } from './task.ts';
import { folderWorkspace, freshWorkspace, writtenWorkspace, type GivenWorkspace } from './workspaces.ts';

export type OutermostCall =
  | { readonly kind: 'TaskRun'; readonly call: TaskCall; readonly run?: TaskRunSpec }
  | { readonly kind: 'PipelineRun'; readonly call: PipelineCall; readonly run?: PipelineRunSpec };

/** What a TaskRun or PipelineRun asks for, or a Task or Pipeline that is started by itself, with the user's options. */
export function outermostCall(resource: Resource, setup: Setup, identity?: Identity): OutermostCall | undefined {
  const { definitions } = setup;
  const kind = resource.kind.value;
  if (kind === 'Pipeline' || kind === 'PipelineRun') {
    const run = definitions.read(resource, 'PipelineRun')?.spec;
    const definition = run ? pipelineOfRun(run, resource, setup) : definitions.read(resource, 'Pipeline');
    if (!definition) return undefined;
    const resources = resourcesOf(definition.spec.resources, run?.resources, resource, setup);
    const call = { ...callOf(resource, definition, run, setup, identity), resources, settings: run ?? {} };
    return { kind: 'PipelineRun', call, run };
  }
  const run = definitions.read(resource, 'TaskRun')?.spec;
  const definition = run
    ? taskOfRun(run, resource, setup)
    : definitions.read(resource, kind === 'Task' ? kind : 'ClusterTask');
  if (!definition) return undefined;
  const slots = definition.spec.resources;
  const call: TaskCall = {
    ...callOf(resource, definition, run, setup, identity),
    resources: {
      inputs: resourcesOf(slots?.inputs, run?.resources?.inputs, resource, setup),
      outputs: resourcesOf(slots?.outputs, run?.resources?.outputs, resource, setup),
    },
    settings: { ...run, timeout: run?.timeout ?? DEFAULT_TIMEOUT_MS },
    retries: run?.retries,
  };
  return { kind: 'TaskRun', call, run };
}

function pipelineOfRun({ pipelineSpec, pipelineRef }: PipelineRunSpec, resource: Resource, setup: Setup) {
  if (pipelineSpec) return { spec: pipelineSpec, resource, inline: true };
  return pipelineRef && lookUpRef('Pipeline', pipelineRef, resource, String, setup);
}

function taskOfRun({ taskSpec, taskRef }: TaskRunSpec, resource: Resource, setup: Setup) {
  return taskSpec
    ? { spec: taskSpec, resource, inline: true }
    : taskRef && lookUpTask(taskRef, resource, String, setup);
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
    params: paramsOf(definition.spec.params, run, setup),
    workspaces: workspacesOf(definition.spec, run, identity?.uid ?? '', setup),
    metadata: metadataOfRun(resource),
  };
}

function paramsOf(declared: readonly ParamSpec[] = [], run: Pick<TaskRunSpec, 'params'> | undefined, setup: Setup) {
  const params: Map<string, GivenParam> = givenParams(run?.params);
  for (const [name, text] of setup.run?.options.params ?? []) {
    const own = run?.params?.find((param) => param.name.value === name)?.value;
    const type = declared.find((spec) => spec.name.value === name)?.type ?? own?.type;
    if (!type) continue;
    let written: WrittenValue | undefined = type === 'string' ? { type, text } : structuredOption(text);
    if (written?.type !== type) {
      const example = type === 'array' ? '["a", "b"]' : '{"key": "value"}';
      setup.report.error('wrong-type', text.span, `param "${name}" takes an ${type}`, `write it as JSON: '${example}'`);
    } else if (written?.type === 'object' && own?.type === 'object') {
      written = { type: 'object', entries: new Map([...own.entries, ...written.entries]) };
    }
    const value = written?.type === type ? written : undefined;
    params.set(name, { span: text.span, value: (at) => (value ? expandValue(value, at) : { type: 'opaque' }) });
  }
  return params;
}

function structuredOption({ value, span }: Text): WrittenValue | undefined {
  const unheard = new Report();
  const [node] = parseDocuments(new Source(span.source.name, `${value}\n`), unheard);
  return node && writtenValue(node, unheard, '');
}

function workspacesOf(
  spec: TaskSpec | PipelineSpec,
  run: Pick<TaskRunSpec, 'workspaces'> | undefined,
  uid: string,
  setup: Setup,
) {
  const folders = setup.run?.options.workspaces;
  const given = new Map<string, GivenWorkspace>();
  for (const { name, optional } of spec.workspaces ?? []) {
    // A Task or Pipeline that is started by itself has nobody to bind its workspaces.
    if (!run && !optional) given.set(name.value, freshWorkspace(name.span, name.value, uid));
  }
  for (const written of run?.workspaces ?? []) {
    if (!folders?.has(written.name.value)) given.set(written.name.value, writtenWorkspace(written, uid, setup));
  }
  for (const { name } of [...(spec.workspaces ?? []), ...(run?.workspaces ?? [])]) {
    const folder = folders?.get(name.value);
    if (folder !== undefined) given.set(name.value, folderWorkspace(name.span, folder));
  }
  return given;
}

function resourcesOf(
  slots: readonly ResourceSlot[] = [],
  bindings: readonly ResourceBinding[] = [],
  asker: Resource,
  setup: Setup,
) {
  const chosen = setup.run?.options.resources;
  const given = givenResources(
    bindings.filter(({ name }) => !chosen?.has(name.value)),
    asker,
    setup,
  );
  for (const slot of slots) {
    const name = chosen?.get(slot.name.value);
    if (!name) continue;
    given.set(slot.name.value, {
      span: name.span,
      name: name.value,
      spec: lookUp('PipelineResource', name, asker, setup)?.spec,
    });
  }
  return given;
}

import { nodeAt, ORIGIN, toJson, type Json, type JsonObject, type Resource } from '../../manifests/index.ts';
import type { Setup } from '../bind/call.ts';
import { pipelineRunMetadata, taskRunMetadata } from '../bind/metadata.ts';
import type { OutermostCall } from '../bind/outermost.ts';
import { bindPipeline } from '../bind/pipeline.ts';
import { bindTask } from '../bind/task.ts';
import type { RunInfo } from '../journal.ts';
import { allTasksOf } from '../schema/pipeline.ts';
import type { Bindings } from '../variables/bindings.ts';
import { dataSoFar } from '../variables/value.ts';

/** All that the status needs of the files, which may be gone by the time that it is asked for. */
export function runInfo(resource: Resource, outermost: OutermostCall, setup: Setup): RunInfo {
  const { metadata, bindings, ...members } = membersOf(outermost, setup);
  return {
    apiVersion: resource.apiVersion.value,
    generateName: resource.generateName?.value,
    onCluster: setup.options.onCluster,
    labels: Object.fromEntries(metadata.labels),
    annotations: Object.fromEntries(metadata.annotations),
    spec: outermost.alone?.spec ?? specOf(resource, outermost, bindings, setup),
    definition: toJson(outermost.call.definition.spec[ORIGIN]),
    origin: outermost.call.definition.origin,
    ...members,
  };
}

export function membersOf(outermost: OutermostCall, setup: Setup) {
  if (outermost.kind === 'PipelineRun') {
    const pipeline = bindPipeline(outermost.call, setup);
    const members = allTasksOf(outermost.call.definition.spec).map(({ name }) => name.value);
    return { metadata: pipelineRunMetadata(pipeline), bindings: pipeline.bindings, members };
  }
  const { steps, bindings } = bindTask(outermost.call, setup);
  const stepResultTypes = steps
    .filter(({ results }) => results?.size)
    .map(
      ({ container, results = [] }) =>
        [container, [...results].map(([name, { type }]) => [name, type] as const)] as const,
    );
  return {
    metadata: taskRunMetadata(outermost.call),
    bindings,
    members: steps.map(({ name }) => name),
    stepResultTypes,
    stepOrigins: steps.flatMap(({ container, action }) =>
      action?.origin ? [[container, action.origin] as const] : [],
    ),
  };
}

/** The run as it was written, or as it would have been, with the params of the command line. */
function specOf(resource: Resource, { kind, run, call }: OutermostCall, at: Bindings, setup: Setup): JsonObject {
  const written = run && nodeAt(resource.node, 'spec');
  const ref = { name: resource.name?.value, kind: resource.kind.value === 'ClusterTask' ? 'ClusterTask' : undefined };
  const spec =
    written?.kind === 'mapping' ? toJson(written) : { [kind === 'TaskRun' ? 'taskRef' : 'pipelineRef']: ref };
  const chosen = new Map([...(setup.run?.options.params ?? [])].filter(([name]) => call.params.has(name)));
  if (chosen.size === 0) return spec;
  const kept = (run?.params ?? []).filter(({ name }) => !chosen.has(name.value)).map((param) => toJson(param[ORIGIN]));
  const added = [...chosen].map(([name, text]): Json => {
    const value = at.params.get(name);
    return { name, value: (value?.type === 'string' ? undefined : dataSoFar(value)) ?? text.value };
  });
  return { ...spec, params: [...kept, ...added] };
}

import type { Resource, Text } from '../../manifests/index.ts';
import type { PipelineTask } from '../schema/pipeline.ts';
import type { BoundPipeline } from './pipeline.ts';
import type { Metadata, TaskCall } from './task.ts';

type Entries = Iterable<readonly [string, string | Text | undefined]>;
interface Layer {
  readonly labels?: Entries;
  readonly annotations?: Entries;
}

/** What describes an object in its old cluster, and not a run of it. */
const NOT_INHERITED = /^(?:(?:kubectl\.kubernetes\.io|(?:results|chains)\.tekton\.dev)\/|windlass\.dev\/as-)/;

/** Later layers win. */
function layered(...layers: readonly (Layer | undefined)[]): Metadata {
  const merged = (field: keyof Layer) => {
    const all = new Map<string, string>();
    for (const layer of layers) {
      for (const [key, value] of layer?.[field] ?? []) {
        if (value !== undefined && !NOT_INHERITED.test(key)) all.set(key, String(value));
      }
    }
    return all;
  };
  return { labels: merged('labels'), annotations: merged('annotations') };
}

function labels(entries: Readonly<Record<string, string | undefined>>): Layer {
  return { labels: Object.entries(entries).map(([key, value]) => [`tekton.dev/${key}`, value]) };
}

export function metadataOfRun(run: Resource): Metadata {
  return layered({ labels: [['app.kubernetes.io/managed-by', 'tekton-pipelines']] }, run);
}

export function pipelineRunMetadata({ call, facts }: Pick<BoundPipeline, 'call' | 'facts'>): Metadata {
  const { definition, metadata } = call;
  return layered(definition.inline ? undefined : definition.resource, metadata, labels({ pipeline: facts.name }));
}

/** What a PipelineRun hands down to a run that it starts. */
export function childMetadata(pipeline: BoundPipeline, task: PipelineTask): Metadata {
  const { identity } = pipeline.call;
  const name = task.name.value;
  const memberOf = pipeline.facts.finally.has(name) ? 'finally' : 'tasks';
  return layered(
    task.taskSpec?.metadata,
    pipelineRunMetadata(pipeline),
    ...(pipeline.taskRunSpecs.get(name) ?? []).map(({ metadata }) => metadata),
    labels({ pipelineRun: identity?.name, pipelineRunUID: identity?.uid, pipelineTask: name, memberOf }),
  );
}

export function taskRunMetadata({ definition: { inline, resource }, metadata }: TaskCall): Metadata {
  if (inline) return layered(metadata);
  const key = resource.kind.value === 'ClusterTask' ? 'clusterTask' : 'task';
  return layered(resource, metadata, labels({ [key]: resource.name?.value }));
}

export function podMetadata(call: TaskCall): Metadata {
  return layered(taskRunMetadata(call), labels({ taskRun: call.identity?.name, taskRunUID: call.identity?.uid }));
}

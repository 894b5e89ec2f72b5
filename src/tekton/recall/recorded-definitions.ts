// An export holds the Pipeline and the Tasks that ran, though with their params already filled in.
import { mappingAt } from '../../dialect/explain/exported.ts';
import { nodeAt, Report, Text, type Node, type Resource } from '../../manifests/index.ts';
import type { Setup } from '../bind/call.ts';
import { GROUP, type Definition } from '../definitions.ts';
import { allTasksOf } from '../schema/pipeline.ts';
import type { Ref } from '../schema/ref.ts';
import { childrenOf, type Evidence } from './export.ts';

const fromStatus = new WeakSet<Resource>();

export function isFromStatus({ resource }: Definition<unknown>): boolean {
  return fromStatus.has(resource);
}

/** Has each reference of the run lead to the file that the user supplied for it, or else to what the export holds. */
export function pinDefinitions(run: Resource, setup: Setup): void {
  const { definitions } = setup;
  const evidence = {
    name: run.name?.value ?? '',
    kind: run.kind.value,
    resource: run,
    status: nodeAt(run.node, 'status'),
  };
  const taskRef = definitions.read(run, 'TaskRun')?.spec.taskRef;
  if (taskRef) pin('Task', taskRef, evidence, run, setup);
  const spec = definitions.read(run, 'PipelineRun')?.spec;
  const resource = spec?.pipelineRef && pin('Pipeline', spec.pipelineRef, evidence, run, setup);
  const pipeline = resource ? definitions.read(resource, 'Pipeline')?.spec : spec?.pipelineSpec;
  const children = new Map(childrenOf(run, definitions.library).map((child) => [child.task, child]));
  for (const task of pipeline ? allTasksOf(pipeline) : []) {
    const child = children.get(task.name.value);
    if (task.taskRef && child) pin('Task', task.taskRef, child, run, setup);
    if (task.pipelineRef && child) pin('Pipeline', task.pipelineRef, child, run, setup);
  }
}

/** For a matrix's cell, since the Task of each has that cell's values in it. */
export function pin(
  kind: 'Task' | 'Pipeline',
  ref: Ref,
  { resource, status, name: runName }: Evidence,
  asker: Resource,
  { definitions }: Setup,
): Resource | undefined {
  const field = kind.toLowerCase();
  const name = (ref.resolver ? undefined : ref.name?.value) ?? resource?.labels.get(`tekton.dev/${field}`)?.value;
  const query = { group: GROUP, kind: ref.kind?.value === 'ClusterTask' ? 'ClusterTask' : kind, name: name ?? '' };
  const spec = nodeAt(status, `${field}Spec`);
  let found = definitions.library.find(query, asker, new Report());
  if (!found && spec) {
    found = made.get(spec) ?? resourceOf(kind, name ?? runName, spec, resource ?? asker);
    // What a cluster accepted is not ours to judge, but for what would stop it from running.
    if (!made.has(spec)) definitions.admit(found, new Report());
    made.set(spec, found);
  }
  if (found) definitions.pinned.set(ref, found);
  return found;
}

const made = new WeakMap<Node, Resource>();

function resourceOf(kind: string, name: string, spec: Node, run: Resource): Resource {
  const resource = {
    ...run,
    kind: new Text(kind, spec),
    name: new Text(name, spec),
    labels: new Map(),
    // The values in it may look like references.
    annotations: new Map([['windlass.dev/unresolved', new Text('keep', spec)]]),
    node: mappingAt(spec, [['spec', spec]]),
  };
  fromStatus.add(resource);
  return resource;
}

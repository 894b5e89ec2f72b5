import { formatTime, nonEmpty, type RunIdentity } from '../../dialect/index.ts';
import type { History, NamedValue, NodeRecord } from '../../kernel/index.ts';
import type { JsonObject } from '../../manifests/index.ts';
import {
  deletedIn,
  GLOBAL_ARTIFACT,
  GLOBAL_PARAMETER,
  inputsOf,
  outcomeOf,
  outputsOf,
  phaseOf,
  recorded,
  statusMessageOf,
  type Artifact,
  type Outputs,
  type RootInfo,
} from '../model/journal.ts';
import { API_VERSION } from '../schema/kinds.ts';
import { artifactOf, garbageConditions } from './artifacts.ts';
import type { GraphNode } from './graph.ts';
import { projectNodes } from './nodes.ts';
import { synchronizationOf, waitStatusOf } from './synchronization.ts';

/** The run as upstream's Workflow. */
export function workflowStatus(run: RunIdentity, history: History): JsonObject {
  const { root } = history;
  const { generateName, spec, ...stored } = (root?.info as RootInfo | undefined) ?? { spec: {} };
  const outcome = outcomeOf(root);
  const phase = outcome ? phaseOf(outcome) : root?.children.length ? 'Running' : 'Pending';
  const nodes = projectNodes(run, root?.children ?? []);
  const deleted = deletedIn(history);
  const work = nodes.filter(({ type }) => ['Pod', 'HTTP', 'Suspend'].includes(type));
  const own = {
    'workflows.argoproj.io/phase': phase,
    'workflows.argoproj.io/completed': String(outcome !== undefined),
  };
  return {
    apiVersion: API_VERSION,
    kind: 'Workflow',
    metadata: {
      name: run.name,
      generateName,
      namespace: run.namespace,
      uid: run.uid,
      creationTimestamp: formatTime(run.createdAt),
      labels: { ...mapOf(root && recorded(root, 'labels')), ...own },
      annotations: mapOf(root && recorded(root, 'annotations')),
    },
    spec: specOf(spec, history),
    status: {
      phase,
      message: (outcome && statusMessageOf(outcome)) ?? root?.waiting?.reason,
      startedAt: timeOf(root?.startedAt),
      finishedAt: timeOf(root?.finishedAt),
      progress: `${work.filter((node) => node.phase === 'Succeeded').length}/${work.length}`,
      conditions: outcome && [
        { type: 'Completed', status: 'True' },
        ...garbageConditions(root && recorded(root, 'garbage')),
      ],
      nodes: Object.fromEntries(nodes.map((node) => [node.id, nodeStatus(node, deleted)])),
      outputs: valuesJson(globalsOf(history), deleted),
      synchronization: synchronizationOf(run, root, nodes),
      ...stored,
    },
  };
}

/** The spec as submitted, with the parameters that the run got and what was asked of it since. */
function specOf(spec: JsonObject, { root, signals, suspended }: History): JsonObject {
  const parameters = root && recorded(root, 'parameters');
  const asked = (kind: string) => signals.some((signal) => signal.kind === kind);
  return {
    ...spec,
    arguments: { ...(spec.arguments as JsonObject | undefined), parameters: listOf(parameters) },
    suspend: suspended || undefined,
    shutdown: asked('terminate') ? 'Terminate' : asked('stop') ? 'Stop' : undefined,
  };
}

function nodeStatus(node: GraphNode, deleted: ReadonlySet<string>): JsonObject {
  const { id, displayName, type, phase, message, info, record, retried, hooked } = node;
  const ids = (nodes: Iterable<GraphNode> = []) => nonEmpty([...nodes].map((each) => each.id));
  return {
    id,
    name: node.name.text,
    displayName,
    type,
    phase,
    message,
    templateName: info?.template,
    templateRef: info?.templateRef,
    templateScope: node.scope,
    boundaryID: node.boundary?.id,
    startedAt: timeOf(node.startedAt),
    finishedAt: timeOf(node.finishedAt),
    children: ids(node.children),
    outboundNodes: ids(node.outbound),
    nodeFlag: retried || hooked ? { retried: retried || undefined, hooked } : undefined,
    ...(record && valuesOf(record, deleted)),
  };
}

function valuesOf(record: NodeRecord, deleted: ReadonlySet<string>): JsonObject {
  const parameters = inputsOf(record);
  const memo = recorded(record, 'memo');
  const wanted = record.waiting?.wants?.map(({ name }) => ({ name, valueFrom: { supplied: {} } }));
  return {
    inputs: valuesJson({ parameters, artifacts: recorded(record, 'inputArtifacts') }, deleted),
    outputs: wanted?.length ? { parameters: wanted } : valuesJson(outputsOf(record), deleted),
    synchronizationStatus: waitStatusOf(record),
    podIP: record.ip,
    daemoned: record.ip !== undefined && !record.outcome ? true : undefined,
    memoizationStatus: memo && { hit: memo.hit, key: memo.key, cacheName: memo.cacheName },
  };
}

export function globalsOf({ shared }: History): Outputs {
  const under = (prefix: string) =>
    [...shared.keys()]
      .filter((name) => name.startsWith(prefix))
      .sort()
      .map((name) => [name.slice(prefix.length), shared.get(name)] as const);
  return {
    parameters: under(GLOBAL_PARAMETER).map(([name, value]) => ({ name, value: value as string })),
    artifacts: under(GLOBAL_ARTIFACT).map(([, value]) => value as Artifact),
  };
}

function valuesJson(outputs: Outputs | undefined, deleted: ReadonlySet<string>): JsonObject | undefined {
  if (!outputs) return undefined;
  const { result, exitCode } = outputs;
  const parameters = listOf(outputs.parameters);
  const artifacts = nonEmpty(outputs.artifacts?.map((artifact) => artifactOf(artifact, deleted)));
  return (parameters ?? artifacts ?? result ?? exitCode) === undefined
    ? undefined
    : { parameters, artifacts, result, exitCode };
}

const timeOf = (time: number | undefined) => (time === undefined ? null : formatTime(time));
const listOf = (values: readonly NamedValue[] | undefined) => nonEmpty(values?.map((value) => ({ ...value })));
const mapOf = (values: readonly NamedValue[] | undefined) =>
  values && Object.fromEntries(values.map(({ name, value }) => [name, value]));

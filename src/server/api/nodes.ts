// Between the names that upstream gives nodes and pods, and the keys of the journal.
import { recorded } from '../../argo/model/journal.ts';
import { podNameOf } from '../../argo/model/node-name.ts';
import type { GraphNode } from '../../argo/status/graph.ts';
import { projectNodes } from '../../argo/status/nodes.ts';
import type { NodeRecord } from '../../kernel/index.ts';
import { CHILD_NOTE, type ChildNote } from '../../tekton/journal.ts';
import { podName } from '../../tekton/names.ts';
import type { OpenRun } from '../backend.ts';
import { matches, parseSelector } from '../selectors.ts';

export function argoNodesOf({ summary, history }: OpenRun): GraphNode[] {
  return summary.kind === 'Workflow' ? projectNodes(summary, history.root?.children ?? []) : [];
}

/** The nodes that a `nodeFieldSelector` means. */
export function selectNodes(run: OpenRun, selector: string): NodeRecord[] {
  const requirements = parseSelector(selector);
  return argoNodesOf(run).flatMap((node) =>
    node.record && matches(requirements, fieldsOf(node, node.record)) ? node.record : [],
  );
}

function fieldsOf(
  { id, name, displayName, phase, info }: GraphNode,
  record: NodeRecord,
): Record<string, string | undefined> {
  const inputs = recorded(record.parent?.kind === 'Retry' ? record.parent : record, 'inputs') ?? [];
  return {
    id,
    name: name.text,
    displayName,
    phase,
    templateName: templateOf({ info }),
    'templateRef.name': info?.templateRef?.name,
    'templateRef.template': info?.templateRef?.template,
    ...Object.fromEntries(inputs.map((input) => [`inputs.parameters.${input.name}.value`, input.value])),
  };
}

function templateOf({ info }: Pick<GraphNode, 'info'>): string | undefined {
  return info?.templateRef?.template ?? info?.template;
}

/** The labels that a Workflow's pod has on a cluster. */
export function podLabelsOf({ summary }: OpenRun, node: NodeRecord): Record<string, string> {
  return {
    'workflows.argoproj.io/workflow': summary.name,
    'workflows.argoproj.io/completed': String(node.outcome !== undefined),
    ...Object.fromEntries((recorded(node, 'podLabels') ?? []).map(({ name, value }) => [name, value])),
  };
}

/** By the node's key. The first name is the pod's; a client may also use the second, which is the node's. */
export function podNamesOf(run: OpenRun): Map<string, readonly [pod: string, node: string]> {
  const names = new Map<string, readonly [string, string]>();
  for (const node of argoNodesOf(run)) {
    if (node.record?.kind === 'Pod')
      names.set(node.record.key, [podNameOf(node.name, templateOf(node), run.summary), node.id]);
  }
  for (const node of run.history.nodes.values()) {
    if (node.kind !== 'TaskRun') continue;
    const taskRun = (node.notes?.get(CHILD_NOTE) as ChildNote | undefined)?.name ?? run.summary.name;
    const attempts = node.children.length > 0 ? node.children : [node];
    attempts.forEach(({ key }, attempt) => names.set(key, [podName(taskRun, attempt), taskRun]));
  }
  return names;
}

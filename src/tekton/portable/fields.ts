// What today's Tekton no longer serves, judged on the files as they are written.
import { isScalar, nodeAt, type Node, type Report, type Resource } from '../../manifests/index.ts';
import { IN_V1BETA1, LAYOUTS, NOT_FOR_STEPS, PART_OF_KIND, type Part } from '../versions/parts.ts';

const REMOVED_KINDS = new Map([
  ['ClusterTask', 'use a Task and the cluster resolver'],
  ['Condition', 'use "when"'],
  ['PipelineResource', 'use a Task, params and a workspace'],
]);

const REMOVED: Partial<Record<Part, readonly string[]>> = {
  task: ['resources'],
  pipeline: ['resources'],
  pipelineTask: ['resources', 'conditions'],
  taskRun: ['resources', 'trigger'],
  pipelineRun: ['resources', 'trigger'],
  taskRef: ['bundle'],
  pipelineRef: ['bundle'],
};

export function checkFields({ kind, version, apiVersion, node }: Resource, report: Report): void {
  const successor = REMOVED_KINDS.get(kind.value);
  if (successor) return report.warning('portable-kind', kind.span, `Tekton has removed ${kind.value}`, successor);
  const part = PART_OF_KIND.get(kind.value);
  if (kind.value === 'StepAction' && version === 'v1')
    return report.warning('portable-version', apiVersion.span, 'Tekton has no v1 of StepAction', 'write v1beta1');
  if (part && version === 'v1alpha1') {
    const message = `Tekton no longer serves a ${kind.value} as v1alpha1`;
    return report.warning('portable-version', apiVersion.span, message, 'run windlass upgrade');
  }
  if (part) walk(nodeAt(node, 'spec'), part, 'spec', version, report);
  const status = nodeAt(node, 'spec', 'status');
  if (status?.kind === 'string' && status.text === 'PipelineRunCancelled')
    report.warning('portable-field', status, 'Tekton has removed this status', 'write "Cancelled"');
}

function walk(node: Node | undefined, part: Part, holder: string, version: string, report: Report): void {
  if (!node || isScalar(node)) return;
  if (node.kind === 'sequence') return node.items.forEach((item) => walk(item, part, holder, version, report));
  const { holds = {} } = LAYOUTS[part];
  for (const [field, { key, value }] of node.entries) {
    const fault = value.kind === 'null' ? undefined : faultOf(field, part, holder, version);
    if (fault) report.warning('portable-field', key, ...fault);
    if (part === 'taskRef' && field === 'kind' && value.kind === 'string' && value.text === 'ClusterTask')
      report.warning('portable-kind', value, 'Tekton has removed ClusterTask', REMOVED_KINDS.get('ClusterTask'));
    const inner = new Map(Object.entries(holds)).get(movedTo(field, part) ?? field);
    if (inner) walk(value, inner, field, version, report);
  }
}

function movedTo(field: string, part: Part): string | undefined {
  return Object.entries(LAYOUTS[part].moves ?? {}).find(([from]) => from.split('.')[0] === field)?.[1];
}

function faultOf(
  field: string,
  part: Part,
  holder: string,
  version: string,
): [message: string, hint?: string] | undefined {
  if (REMOVED[part]?.includes(field))
    return [`Tekton has removed "${field}"`, field === 'bundle' ? 'run windlass upgrade' : undefined];
  // In v1, an old name has a warning anyway.
  if (version === 'v1')
    return /^step(?:s|Template)$/.test(holder) && NOT_FOR_STEPS.includes(field)
      ? [`a step of v1 has no "${field}"`]
      : undefined;
  // v1beta1 has both of these, so conversion leaves them where they are.
  if (part === 'pipelineRun' && (field === 'timeout' || field === 'timeouts')) return undefined;
  const kept = IN_V1BETA1[part] ?? [];
  if (movedTo(field, part) && !kept.includes(field)) return [`v1beta1 has no "${field}"`, 'run windlass upgrade'];
  const older = kept.find((from) => movedTo(from, part)?.split('.')[0] === field);
  return older ? [`v1beta1 has no "${field}"`, `write "${older}", or move to v1`] : undefined;
}

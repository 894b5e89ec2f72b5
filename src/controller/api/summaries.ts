import type { KubeObject } from '../../kubernetes/index.ts';
import { textAt, valueAt } from '../../manifests/index.ts';
import type { RunState, RunSummary } from '../../server/backend.ts';
import { groupOf, type RunKind } from '../../server/kinds.ts';
import { WORKFLOW } from '../kinds/argo.ts';
import type { RunObject, Standing } from '../kinds/kind.ts';
import { PIPELINE_RUN, TASK_RUN } from '../kinds/tekton.ts';

export const CONTROLLED = { Workflow: WORKFLOW, PipelineRun: PIPELINE_RUN, TaskRun: TASK_RUN };
export const RUN_KIND_NAMES = Object.keys(CONTROLLED) as RunKind[];

export const kindOf = ({ kind }: { readonly kind: string }) => kind as RunKind;

/** What a run's metadata alone tells. */
export type Head = Omit<RunSummary, 'state' | 'finishedAt'>;

export function headOf(kind: RunKind, { metadata }: KubeObject): Head {
  const { uid, name, namespace = '', labels = {}, creationTimestamp } = metadata;
  return { uid, name, namespace, labels, kind, dialect: groupOf(kind), createdAt: Date.parse(creationTimestamp) };
}

export function summarize(object: RunObject): RunSummary {
  const kind = kindOf(object);
  const standing = CONTROLLED[kind].standingOf(object);
  return { ...headOf(kind, object), state: stateOf(standing, object), finishedAt: standing.end?.at };
}

function stateOf({ end, hasBegun, isSuspended }: Standing, { status }: RunObject): RunState {
  if (end) return end.succeeded ? 'succeeded' : textAt(status, 'phase') === 'Error' ? 'error' : 'failed';
  if (isSuspended || Object.values(valueAt(status, 'nodes') ?? {}).some(waitsForSomeone)) return 'suspended';
  return hasBegun && textAt(status, 'phase') !== 'Pending' ? 'running' : 'pending';
}

function waitsForSomeone(node: unknown): boolean {
  return textAt(node, 'type') === 'Suspend' && textAt(node, 'phase') === 'Running';
}

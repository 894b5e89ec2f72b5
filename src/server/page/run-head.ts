import type { RunSummary } from '../backend.ts';
import type { DefinitionKind } from '../kinds.ts';
import type { RunHead } from './wire.ts';

/** The label that names what a run was made from, the most telling first. */
export const ORIGIN_LABELS = new Map<DefinitionKind, string>([
  ['CronWorkflow', 'workflows.argoproj.io/cron-workflow'],
  ['WorkflowTemplate', 'workflows.argoproj.io/workflow-template'],
  ['ClusterWorkflowTemplate', 'workflows.argoproj.io/cluster-workflow-template'],
  ['Pipeline', 'tekton.dev/pipeline'],
  ['Task', 'tekton.dev/task'],
]);

export function headOf({ uid, name, namespace, kind, state, createdAt, finishedAt, labels }: RunSummary): RunHead {
  // Tekton labels a run that has its spec inline with the run's own name.
  const origin = [...ORIGIN_LABELS.values()].map((label) => labels[label]).find((value) => value && value !== name);
  return { uid, name, namespace, kind, state, createdAt, finishedAt, origin };
}

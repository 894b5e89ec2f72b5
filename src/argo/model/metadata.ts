import type { Text } from '../../manifests/index.ts';
import { Literal } from '../schema/texts.ts';
import type { Workflow } from './workflow.ts';

const SOURCE_LABELS = {
  Workflow: undefined,
  WorkflowTemplate: 'workflows.argoproj.io/workflow-template',
  ClusterWorkflowTemplate: 'workflows.argoproj.io/cluster-workflow-template',
  CronWorkflow: 'workflows.argoproj.io/cron-workflow',
};

/** The labels and annotations of a run. Only those in the spec are scanned for tags. */
export function metadataOf({ document, spec }: Workflow): Record<'labels' | 'annotations', ReadonlyMap<string, Text>> {
  const { kind, resource, cron } = document;
  const own = kind === 'Workflow' ? resource : cron?.workflowMetadata;
  const literal = (map: ReadonlyMap<string, Text> = new Map()) =>
    [...map].map(([key, { value, span }]): [string, Text] => [key, new Literal(value, span)]);
  const { labels = [], annotations = [], labelsFrom = [] } = spec.workflowMetadata ?? {};
  const source = SOURCE_LABELS[kind];
  return {
    labels: new Map([
      ...literal(source && resource.name ? new Map([[source, resource.name]]) : undefined),
      ...literal(own?.labels),
      ...labels,
      ...[...labelsFrom].map(([key, { expression }]): [string, Text] => [key, expression]),
    ]),
    annotations: new Map([...literal(own?.annotations), ...annotations]),
  };
}

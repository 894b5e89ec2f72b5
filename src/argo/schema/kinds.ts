import type { KindSchema } from '../../manifests/json-schema.ts';
import { cronSpecSchema, eventBindingSpecSchema, workflowSpecSchema } from './workflow.ts';

export const argoKinds: readonly KindSchema[] = Object.entries({
  Workflow: workflowSpecSchema,
  WorkflowTemplate: workflowSpecSchema,
  ClusterWorkflowTemplate: workflowSpecSchema,
  CronWorkflow: cronSpecSchema,
  WorkflowEventBinding: eventBindingSpecSchema,
}).map(([kind, spec]) => ({ apiVersions: ['argoproj.io/v1alpha1'], kind, spec }));

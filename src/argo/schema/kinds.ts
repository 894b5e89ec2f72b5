import type { KindSchema } from '../../manifests/json-schema.ts';
import { cronSpecSchema, eventBindingSpecSchema, workflowSpecSchema } from './workflow.ts';

export const GROUP = 'argoproj.io';
export const API_VERSION = `${GROUP}/v1alpha1`;

export const argoKinds: readonly KindSchema[] = Object.entries({
  Workflow: workflowSpecSchema,
  WorkflowTemplate: workflowSpecSchema,
  ClusterWorkflowTemplate: workflowSpecSchema,
  CronWorkflow: cronSpecSchema,
  WorkflowEventBinding: eventBindingSpecSchema,
}).map(([kind, spec]) => ({ apiVersions: [API_VERSION], kind, spec }));

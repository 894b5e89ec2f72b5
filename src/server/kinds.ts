const ARGO = 'argoproj.io/v1alpha1';
const TEKTON = 'tekton.dev/v1';

/** The resources that a server holds. `plural` is Kubernetes' name for the kind. */
export const RUN_KINDS = {
  Workflow: { apiVersion: ARGO, plural: 'workflows' },
  PipelineRun: { apiVersion: TEKTON, plural: 'pipelineruns' },
  TaskRun: { apiVersion: TEKTON, plural: 'taskruns' },
} as const;

export const DEFINITION_KINDS = {
  WorkflowTemplate: { apiVersion: ARGO, plural: 'workflowtemplates' },
  ClusterWorkflowTemplate: { apiVersion: ARGO, plural: 'clusterworkflowtemplates' },
  CronWorkflow: { apiVersion: ARGO, plural: 'cronworkflows' },
  WorkflowEventBinding: { apiVersion: ARGO, plural: 'workfloweventbindings' },
  Pipeline: { apiVersion: TEKTON, plural: 'pipelines' },
  Task: { apiVersion: TEKTON, plural: 'tasks' },
  StepAction: { apiVersion: 'tekton.dev/v1beta1', plural: 'stepactions' },
} as const;

export type RunKind = keyof typeof RUN_KINDS;
export type DefinitionKind = keyof typeof DEFINITION_KINDS;

export const KINDS = { ...RUN_KINDS, ...DEFINITION_KINDS };

export function isRunKind(kind: string): kind is RunKind {
  return Object.hasOwn(RUN_KINDS, kind);
}

export function isDefinitionKind(kind: string): kind is DefinitionKind {
  return Object.hasOwn(DEFINITION_KINDS, kind);
}

export function isNamespaced(kind: RunKind | DefinitionKind): boolean {
  return kind !== 'ClusterWorkflowTemplate';
}

export function groupOf(kind: RunKind | DefinitionKind): string {
  const { apiVersion } = KINDS[kind];
  return apiVersion.slice(0, apiVersion.indexOf('/'));
}

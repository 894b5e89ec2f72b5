import {
  claimTemplateSchema,
  clusterOnly,
  containerResourcesSchema,
  controllerOnly,
  envVarSchema,
  hostAliasesSchema,
  namedList,
  podSecurityContextSchema,
  unsupported,
  volumeSchema,
  volumeSourceFields,
} from '../../dialect/index.ts';
import { s } from '../../manifests/index.ts';
import { duration, taskMetadata, unlessEmpty, withExactlyOne } from './fields.ts';
import { params } from './params.ts';
import { pipelineSpec } from './pipeline.ts';
import { resourceBindings } from './pipeline-resources.ts';
import { ref } from './ref.ts';
import { taskSpec } from './task.ts';

const workspaceBinding = withExactlyOne(
  ['volumeClaimTemplate', 'persistentVolumeClaim', 'emptyDir', 'configMap', 'secret', 'projected', 'csi'],
  s.object({ name: s.text, subPath: s.text, volumeClaimTemplate: claimTemplateSchema, ...volumeSourceFields }, [
    'name',
  ]),
);
export type WorkspaceBinding = s.Infer<typeof workspaceBinding>;

const scheduling = clusterOnly(s.anything);
const podTemplate = s.object({
  env: s.list(envVarSchema),
  volumes: namedList('volume', volumeSchema),
  securityContext: podSecurityContextSchema,
  hostAliases: hostAliasesSchema,
  nodeSelector: scheduling,
  tolerations: scheduling,
  affinity: scheduling,
  topologySpreadConstraints: scheduling,
  runtimeClassName: clusterOnly(s.text),
  priorityClassName: clusterOnly(s.text),
  schedulerName: clusterOnly(s.text),
  automountServiceAccountToken: clusterOnly(s.boolean),
  enableServiceLinks: clusterOnly(s.boolean),
  dnsPolicy: clusterOnly(s.text),
  dnsConfig: clusterOnly(s.anything),
  imagePullSecrets: s.list(s.object({ name: s.text }, ['name'])),
  hostNetwork: clusterOnly(s.boolean),
  hostUsers: clusterOnly(s.boolean),
});

const computeResources = containerResourcesSchema;
const containerSpec = s.object({ name: s.text, computeResources }, ['name']);
const templateFields = { serviceAccountName: unlessEmpty(s.text), podTemplate };
const settingFields = {
  ...templateFields,
  timeout: duration,
  computeResources,
  stepSpecs: namedList('step', containerSpec),
  sidecarSpecs: namedList('sidecar', containerSpec),
};
/** What a run says of how one of its TaskRuns is to go. */
export type TaskSettings = Omit<s.Decoded<typeof settingFields>, symbol>;

const runFields = {
  params,
  workspaces: namedList('workspace', workspaceBinding),
  managedBy: controllerOnly(s.text),
  // Tekton's first releases recorded here what had started a run.
  trigger: s.unread,
};

const breakpoints = s.object({
  breakpoints: s.object({ onFailure: s.oneOf('enabled'), beforeSteps: s.list(s.text) }),
  breakpoint: s.list(s.oneOf('onFailure')),
});

export const taskRunSpec = withExactlyOne(
  ['taskRef', 'taskSpec'],
  s.object({
    ...runFields,
    ...settingFields,
    taskRef: ref,
    taskSpec,
    resources: s.object({ inputs: resourceBindings, outputs: resourceBindings }),
    retries: s.count,
    status: unlessEmpty(s.oneOf('TaskRunCancelled', 'TaskRunPending')),
    statusMessage: unlessEmpty(s.prose),
    debug: unsupported('breakpoints wait for a shell into a pod', breakpoints),
  }),
);
export type TaskRunSpec = s.Infer<typeof taskRunSpec>;

export const pipelineRunSpec = withExactlyOne(
  ['pipelineRef', 'pipelineSpec'],
  s.object({
    ...runFields,
    pipelineRef: ref,
    pipelineSpec,
    resources: resourceBindings,
    timeouts: s.object({ pipeline: duration, tasks: duration, finally: duration }),
    taskRunTemplate: s.object(templateFields),
    taskRunSpecs: s.list(
      s.object({ ...settingFields, pipelineTaskName: s.text, metadata: taskMetadata }, ['pipelineTaskName']),
    ),
    status: unlessEmpty(
      s.oneOf('Cancelled', 'PipelineRunCancelled', 'CancelledRunFinally', 'StoppedRunFinally', 'PipelineRunPending'),
    ),
  }),
);
export type PipelineRunSpec = s.Infer<typeof pipelineRunSpec>;

export type Timeouts = Omit<NonNullable<PipelineRunSpec['timeouts']>, symbol>;

/** Tekton's limit on a run that names none. */
export const DEFAULT_TIMEOUT_MS = 3_600_000;

import { claimTemplateSchema, clusterOnly, controllerOnly, inert, parseDuration } from '../../dialect/index.ts';
import { metadataSchema, s } from '../../manifests/index.ts';
import { artifactGcFields, NO_GC_PODS } from './artifact.ts';
import { hooksSchema } from './call.ts';
import { containerSchema, podSettingFields, pullSecretsSchema } from './pod.ts';
import { metricsSchema, retrySchema, synchronizationSchema } from './policies.ts';
import { ignored, podMetadataSchema, renamed, textMap, wellNamed } from './rules.ts';
import { templateSchema } from './template.ts';
import { code, setting } from './texts.ts';
import { valuesSchema } from './values.ts';

const requirement = s.checked(
  s.object({ key: s.text, operator: s.oneOf('In', 'NotIn', 'Exists', 'DoesNotExist'), values: s.list(s.text) }, [
    'key',
    'operator',
  ]),
  ({ key, operator, values = [] }, report) => {
    const needsValues = operator === 'In' || operator === 'NotIn';
    if (needsValues === values.length > 0) return;
    report.error('invalid-value', key.span, `"${operator}" ${needsValues ? 'needs' : 'takes no'} "values"`);
  },
);

const labelSelector = s.object({ matchLabels: textMap, matchExpressions: s.list(requirement) });

const podGc = s.object({
  strategy: s.oneOf('OnPodCompletion', 'OnPodSuccess', 'OnWorkflowCompletion', 'OnWorkflowSuccess', ''),
  labelSelector,
  deleteDelayDuration: s.checked(setting, ({ value, span }, report) => {
    if (parseDuration(value) === undefined) report.error('invalid-value', span, `"${value}" is not a duration`);
  }),
});

const pluginSidecar = s.object({ automountServiceAccountToken: s.boolean, container: containerSchema }, ['container']);
const executorPlugin = s.object({ metadata: metadataSchema, spec: s.object({ sidecar: pluginSidecar }, ['sidecar']) }, [
  'metadata',
  'spec',
]);

const workflowTemplateRef = s.object({ name: s.text, clusterScope: s.boolean }, ['name']);

const notByPatch = ignored('it ends a run that is under way; use "windlass stop" or "windlass terminate"');
const byPatch = s.oneOf('Stop', 'Terminate', '');
const shutdown = s.like<unknown>(byPatch, (node, report, field) =>
  (report.target === 'controller' ? byPatch : notByPatch)(node, report, field),
);

export const workflowSpecSchema = s.object({
  ...podSettingFields,
  entrypoint: setting,
  templates: wellNamed('template', templateSchema, 'node'),
  templateDefaults: templateSchema,
  workflowTemplateRef,
  arguments: valuesSchema,
  onExit: setting,
  hooks: hooksSchema,
  workflowMetadata: s.object({
    labels: textMap,
    annotations: textMap,
    labelsFrom: s.dictionary(s.object({ expression: code }, ['expression'])),
  }),

  parallelism: s.count,
  activeDeadlineSeconds: s.count,
  priority: s.integer,
  retryStrategy: retrySchema,
  synchronization: synchronizationSchema,
  suspend: s.boolean,
  shutdown,
  ttlStrategy: s.object({
    secondsAfterCompletion: s.integer,
    secondsAfterSuccess: s.integer,
    secondsAfterFailure: s.integer,
  }),
  ttlSecondsAfterFinished: renamed(s.integer, '"ttlStrategy: {secondsAfterCompletion: …}"'),

  volumeClaimTemplates: s.list(claimTemplateSchema),
  archiveLogs: s.boolean,
  artifactGC: s.object({
    ...artifactGcFields,
    forceFinalizerRemoval: controllerOnly(s.boolean),
    podSpecPatch: inert(s.text, NO_GC_PODS),
  }),
  podMetadata: podMetadataSchema,
  imagePullSecrets: pullSecretsSchema,

  artifactRepositoryRef: s.object({ configMap: setting, key: setting }),
  volumeClaimGC: controllerOnly(s.object({ strategy: s.oneOf('OnWorkflowCompletion', 'OnWorkflowSuccess', '') })),
  metrics: metricsSchema,
  podGC: controllerOnly(podGc),
  hostNetwork: clusterOnly(s.boolean),
  dnsPolicy: clusterOnly(s.text),
  dnsConfig: clusterOnly(s.object({ nameservers: s.list(s.text), searches: s.list(s.text), options: s.anything })),
  podPriorityClassName: clusterOnly(s.text),
  podPriority: clusterOnly(s.integer),
  podDisruptionBudget: controllerOnly(
    s.object({
      minAvailable: s.scalarText,
      maxUnavailable: s.scalarText,
      selector: labelSelector,
      unhealthyPodEvictionPolicy: s.text,
    }),
  ),
  executorPlugins: inert(s.list(executorPlugin), 'windlass runs no executor plugins'),
});

export const cronSpecSchema = s.object(
  {
    workflowSpec: workflowSpecSchema,
    workflowMetadata: metadataSchema,
    schedules: s.list(s.text),
    schedule: renamed(setting, 'a list under "schedules"'),
    timezone: setting,
    concurrencyPolicy: s.oneOf('Allow', 'Forbid', 'Replace', ''),
    suspend: s.boolean,
    startingDeadlineSeconds: s.count,
    successfulJobsHistoryLimit: s.count,
    failedJobsHistoryLimit: s.count,
    stopStrategy: s.object({ expression: code }),
    when: setting,
  },
  ['workflowSpec'],
);

export const eventBindingSpecSchema = s.object(
  {
    event: s.object({ selector: code }, ['selector']),
    submit: s.object({ workflowTemplateRef, metadata: metadataSchema, arguments: valuesSchema }, [
      'workflowTemplateRef',
    ]),
  },
  ['event'],
);

export type WorkflowSpec = s.Infer<typeof workflowSpecSchema>;
export type CronSpec = s.Infer<typeof cronSpecSchema>;
export type EventBindingSpec = s.Infer<typeof eventBindingSpecSchema>;

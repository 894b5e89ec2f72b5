import {
  clusterOnly,
  containerFields,
  hostAliasesSchema,
  inert,
  podSecurityContextSchema,
  resourcesSchema,
  volumeMountSchema,
  volumeSchema,
} from '../../dialect/index.ts';
import { s, spanOf } from '../../manifests/index.ts';
import { textMap } from './rules.ts';
import { setting } from './texts.ts';

const podResources = s.checked(resourcesSchema, (resources, report) => {
  if (resources.claims) report.error('invalid-value', spanOf(resources, 'claims'), 'a whole pod takes no "claims"');
  for (const [name, { span }] of [...(resources.limits ?? []), ...(resources.requests ?? [])]) {
    if (/^(?:cpu$|memory$|hugepages-)/.test(name)) continue;
    report.error('invalid-value', span, `a whole pod can't ask for "${name}"`, 'only cpu, memory and hugepages-*');
  }
});

const toleration = s.object({
  key: s.text,
  operator: s.text,
  value: s.text,
  effect: s.text,
  tolerationSeconds: s.integer,
});

const kubernetesPodFields = {
  volumes: s.list(volumeSchema),
  hostAliases: hostAliasesSchema,
  securityContext: podSecurityContextSchema,
  serviceAccountName: clusterOnly(s.text),
  automountServiceAccountToken: clusterOnly(s.boolean),
  nodeSelector: clusterOnly(textMap),
  affinity: clusterOnly(s.object({ nodeAffinity: s.anything, podAffinity: s.anything, podAntiAffinity: s.anything })),
  tolerations: clusterOnly(s.list(toleration)),
  schedulerName: clusterOnly(s.text),
  resourceClaims: clusterOnly(
    s.list(s.object({ name: s.text, resourceClaimName: s.text, resourceClaimTemplateName: s.text }, ['name'])),
  ),
};

/** What a workflow says of all its pods, and a template of its own. */
export const podSettingFields = {
  ...kubernetesPodFields,
  podSpecPatch: setting,
  podResources: clusterOnly(podResources),
  executor: clusterOnly(s.object({ serviceAccountName: s.text })),
};

export const containerSchema = s.object(containerFields);
export const scriptSchema = s.object({ ...containerFields, source: s.scalarText });
export const companionSchema = s.object({ ...containerFields, mirrorVolumeMounts: s.boolean }, ['name']);

export const containerSetSchema = s.object({
  containers: s.list(s.object({ ...containerFields, dependencies: s.list(s.text) }, ['name'])),
  volumeMounts: s.list(volumeMountSchema),
  retryStrategy: s.object({ retries: s.scalarText, duration: setting }, ['retries']),
});

const OTHER_POD_FIELDS = [
  'dnsConfig',
  'dnsPolicy',
  'enableServiceLinks',
  'ephemeralContainers',
  'hostIPC',
  'hostNetwork',
  'hostPID',
  'hostUsers',
  'hostname',
  'hostnameOverride',
  'nodeName',
  'os',
  'overhead',
  'preemptionPolicy',
  'priority',
  'priorityClassName',
  'readinessGates',
  'resources',
  'runtimeClassName',
  'schedulingGates',
  'setHostnameAsFQDN',
  'shareProcessNamespace',
  'subdomain',
  'topologySpreadConstraints',
];

export const pullSecretsSchema = s.list(s.object({ name: s.text }));

const podPatchFields = {
  imagePullSecrets: pullSecretsSchema,
  ...kubernetesPodFields,
  containers: s.list(s.object(containerFields, ['name'])),
  initContainers: s.list(s.object(containerFields, ['name'])),
  terminationGracePeriodSeconds: s.integer,
  activeDeadlineSeconds: s.integer,
};

/** What a `podSpecPatch` holds: Kubernetes' own pod spec. */
export const podPatchSchema: s.Schema<PodPatch> = s.object({
  ...Object.fromEntries(OTHER_POD_FIELDS.map((field) => [field, clusterOnly(s.anything)])),
  restartPolicy: inert(s.text, 'a pod runs once, and "retryStrategy" makes another'),
  serviceAccount: inert(s.text, 'write "serviceAccountName"'),
  ...podPatchFields,
});

export type PodPatch = s.Decoded<typeof podPatchFields>;

import { didYouMean, s } from '../../manifests/index.ts';
import { parseImageReference, type PullPolicy } from '../../pod/index.ts';
import { clusterOnly, inert, needsCluster, unsupported } from '../support.ts';

/** Text that one dialect or the other may still change. */
export const HAS_REFERENCE = /\$\(|\{\{/;

export const keyRefSchema = s.object({ name: s.text, key: s.text, optional: s.boolean }, ['name', 'key']);
const wholeRef = s.object({ name: s.text, optional: s.boolean }, ['name']);
const quantities = s.dictionary(s.scalarText);

const POD_FIELDS = [
  ...['name', 'namespace', 'uid', 'labels', 'annotations'].map((field) => `metadata.${field}`),
  ...['serviceAccountName', 'nodeName'].map((field) => `spec.${field}`),
  ...['podIP', 'podIPs', 'hostIP', 'hostIPs'].map((field) => `status.${field}`),
];

const fieldPath = s.checked(s.text, ({ value, span }, report) => {
  if (
    !POD_FIELDS.includes(value) &&
    !/^metadata\.(?:labels|annotations)\['.*'\]$/.test(value) &&
    !HAS_REFERENCE.test(value)
  ) {
    report.error('invalid-value', span, `a pod has no field "${value}"`, didYouMean(value, POD_FIELDS));
  }
});

export const fieldRefSchema = s.object({ apiVersion: s.text, fieldPath }, ['fieldPath']);
export const resourceFieldRefSchema = s.object({ containerName: s.text, resource: s.text, divisor: s.scalarText }, [
  'resource',
]);
export const resourcesSchema = s.object({ limits: quantities, requests: quantities, claims: s.anything });
export const containerResourcesSchema = clusterOnly(
  resourcesSchema,
  ', except that the docker runtime enforces cpu and memory limits',
);

const envVarFields = s.object(
  {
    name: s.text,
    value: s.text,
    valueFrom: s.atMostOne(
      s.object({
        secretKeyRef: keyRefSchema,
        configMapKeyRef: keyRefSchema,
        fieldRef: fieldRefSchema,
        resourceFieldRef: resourceFieldRefSchema,
        fileKeyRef: needsCluster('environment files need a cluster'),
      }),
    ),
  },
  ['name'],
);

// Kubernetes lets an empty value stand beside `valueFrom`.
export const envVarSchema = s.checked(envVarFields, (variable, report) => {
  if (variable.valueFrom && variable.value?.value) {
    report.error('conflicting-fields', variable.value.span, `"value" can't be used with "valueFrom"`);
  }
});

export const volumeMountSchema = s.object(
  {
    name: s.text,
    mountPath: s.text,
    subPath: s.text,
    subPathExpr: s.text,
    readOnly: s.boolean,
    recursiveReadOnly: clusterOnly(s.text),
    mountPropagation: clusterOnly(s.text),
  },
  ['name', 'mountPath'],
);

const probeFields = s.object({
  exec: s.object({ command: s.list(s.text) }, ['command']),
  tcpSocket: s.object({ port: s.scalarText, host: s.text }, ['port']),
  httpGet: s.object(
    {
      port: s.scalarText,
      host: s.text,
      path: s.text,
      scheme: s.oneOf('HTTP', 'HTTPS'),
      httpHeaders: s.list(s.object({ name: s.text, value: s.text }, ['name', 'value'])),
    },
    ['port'],
  ),
  grpc: unsupported('use a tcpSocket or exec probe'),
  initialDelaySeconds: s.integer,
  periodSeconds: s.integer,
  timeoutSeconds: s.integer,
  successThreshold: s.integer,
  failureThreshold: s.integer,
  terminationGracePeriodSeconds: clusterOnly(s.integer),
});

const probeSchema = s.atMostOne(probeFields, ['exec', 'tcpSocket', 'httpGet', 'grpc']);

const commonSecurityFields = {
  runAsUser: s.integer,
  runAsGroup: s.integer,
  runAsNonRoot: s.boolean,
  seLinuxOptions: clusterOnly(s.anything),
  seccompProfile: clusterOnly(s.anything),
  appArmorProfile: clusterOnly(s.anything),
  windowsOptions: clusterOnly(s.anything),
};

export const podSecurityContextSchema = s.object({
  ...commonSecurityFields,
  fsGroup: clusterOnly(s.integer),
  fsGroupChangePolicy: clusterOnly(s.text),
  supplementalGroups: clusterOnly(s.list(s.integer)),
  supplementalGroupsPolicy: clusterOnly(s.text),
  seLinuxChangePolicy: clusterOnly(s.text),
  sysctls: clusterOnly(s.anything),
});

export const hostAliasesSchema = s.list(s.object({ ip: s.text, hostnames: s.list(s.text) }, ['ip']));

export const PULL_POLICIES: readonly PullPolicy[] = ['Always', 'IfNotPresent', 'Never'];

/** One that holds a reference is checked when that is filled in. */
const pullPolicySchema = s.convert(s.text, (text, report, field) => {
  const { value, span } = text;
  if (value === '' || HAS_REFERENCE.test(value) || PULL_POLICIES.some((name) => name === value)) return text;
  report.error('invalid-value', span, `${field} can't be "${value}"`, didYouMean(value, PULL_POLICIES));
  return undefined;
});

/** Only a warning, since upstream accepts the file, and `--image` may map the name. */
const imageSchema = s.checked(s.text, (image, report) => {
  const parsed = image.value === '' || HAS_REFERENCE.test(image.value) ? undefined : parseImageReference(image.value);
  if (parsed && 'problem' in parsed)
    report.warning('invalid-image', image.span, `this is no image reference: ${parsed.problem}`);
});

const NO_RESTARTS = 'a container runs once, and a sidecar is up before the steps anyway';

/** Kubernetes' container, for each dialect to extend. No field is required, since defaults may supply any. */
export const containerFields = {
  name: s.text,
  image: imageSchema,
  command: s.list(s.text),
  args: s.list(s.text),
  workingDir: s.text,
  env: s.list(envVarSchema),
  envFrom: s.list(
    s.atMostOne(s.object({ prefix: s.text, secretRef: wholeRef, configMapRef: wholeRef }), [
      'secretRef',
      'configMapRef',
    ]),
  ),
  volumeMounts: s.list(volumeMountSchema),
  ports: s.list(
    s.object({
      name: s.text,
      containerPort: s.integer,
      protocol: s.text,
      hostPort: clusterOnly(s.integer),
      hostIP: clusterOnly(s.text),
    }),
  ),
  securityContext: s.object({
    ...commonSecurityFields,
    privileged: s.boolean,
    readOnlyRootFilesystem: s.boolean,
    allowPrivilegeEscalation: clusterOnly(s.boolean),
    capabilities: clusterOnly(s.object({ add: s.list(s.text), drop: s.list(s.text) })),
    procMount: clusterOnly(s.text),
  }),
  readinessProbe: probeSchema,
  startupProbe: probeSchema,
  livenessProbe: clusterOnly(probeSchema),
  resources: containerResourcesSchema,
  resizePolicy: clusterOnly(s.anything),
  restartPolicy: inert(s.text, NO_RESTARTS),
  restartPolicyRules: inert(s.anything, NO_RESTARTS),
  imagePullPolicy: pullPolicySchema,
  lifecycle: clusterOnly(s.anything),
  terminationMessagePath: clusterOnly(s.text),
  terminationMessagePolicy: clusterOnly(s.text),
  stdin: clusterOnly(s.boolean),
  stdinOnce: clusterOnly(s.boolean),
  tty: clusterOnly(s.boolean),
  volumeDevices: needsCluster('block devices need a cluster'),
};

export type ContainerSpec = s.Decoded<typeof containerFields>;
export type EnvVarSpec = s.Infer<typeof envVarSchema>;
export type ProbeSpec = s.Infer<typeof probeSchema>;
export type PodSecurityContext = s.Infer<typeof podSecurityContextSchema>;
export type HostAliases = s.Infer<typeof hostAliasesSchema>;

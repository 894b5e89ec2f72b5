// Fields that a real pod takes as they are written. Nothing here lists them, so none can be forgotten.
import { ORIGIN, Text, type Located } from '../../manifests/index.ts';
import type { ClusterPod, ClusterVolume, KubernetesFields } from '../../pod/index.ts';
import { containerFields, type ContainerSpec } from './container-schema.ts';
import type { PodFacts, Resolver } from './pod-context.ts';
import type { ClaimTemplateSpec } from './volume-schema.ts';

type Resolve = Pick<Resolver, 'string'>;

/** A decoded object as the Kubernetes API takes it. */
export function kubernetesFields(decoded: object, resolve: Resolve): KubernetesFields {
  const origin = (decoded as Partial<Located>)[ORIGIN];
  const entries =
    decoded instanceof Map ? [...(decoded as Map<string, unknown>)] : Object.entries<unknown>({ ...decoded });
  // What a schema accepts without reading, it decodes as `true`.
  const isUnread = (name: string) => !['boolean', 'null'].includes(origin?.entries.get(name)?.value.kind ?? 'boolean');
  const valueOf = (value: unknown, name: string): unknown => {
    if (Array.isArray(value)) return value.map((item) => valueOf(item, ''));
    if (!(value instanceof Text)) return typeof value === 'object' && value ? kubernetesFields(value, resolve) : value;
    const text = resolve.string(value);
    // A probe's port in quotes would be the name of one.
    return origin && name === 'port' && /^\d+$/.test(text) ? Number(text) : text;
  };
  return Object.fromEntries(
    entries
      .filter(([name, value]) => value !== undefined && !(value === true && isUnread(name)))
      .map(([name, value]) => [name, valueOf(value, name)]),
  );
}

/** A container's plan has fields of its own for these. */
const PLANNED = new Set([
  'name',
  'image',
  'imagePullPolicy',
  'command',
  'args',
  'workingDir',
  'env',
  'envFrom',
  'volumeMounts',
  'startupProbe',
  'readinessProbe',
]);

/** Kubernetes would refuse the pod, or start the container's shim again for ever. The schema warns of them. */
const IGNORED = new Set(['restartPolicy', 'restartPolicyRules']);

export function clusterContainer(spec: ContainerSpec, resolve: Resolve): KubernetesFields {
  const isPassedOn = (name: string) => Object.hasOwn(containerFields, name) && !PLANNED.has(name) && !IGNORED.has(name);
  const rest = Object.entries(spec).filter(([name]) => isPassedOn(name));
  return kubernetesFields(Object.fromEntries(rest), resolve);
}

/** `spec` holds only what the plan has no field for. */
export function clusterPod(pod: PodFacts, spec: object, resolve: Resolve): ClusterPod {
  return {
    metadata: { labels: Object.fromEntries(pod.labels), annotations: Object.fromEntries(pod.annotations) },
    serviceAccountName: pod.serviceAccountName,
    spec: kubernetesFields(spec, resolve),
  };
}

export function clusterClaim(name: string, { metadata, spec }: ClaimTemplateSpec, resolve: Resolve): ClusterVolume {
  const texts = (map: ReadonlyMap<string, Text> | undefined) =>
    map && Object.fromEntries([...map].map(([key, value]) => [key, resolve.string(value)]));
  return {
    claimTemplate: {
      metadata: { name, labels: texts(metadata?.labels), annotations: texts(metadata?.annotations) },
      spec: kubernetesFields(spec ?? {}, resolve),
    },
  };
}

import { DiagnosticError, didYouMean, spanOf, type Text } from '../../manifests/index.ts';
import type { ContainerPlan, EnvSource, EnvVar, Mount, PodPlan, Probe, PullPolicy } from '../../pod/index.ts';
import { clusterContainer, kubernetesFields } from './cluster-fields.ts';
import { planLimits, resourceField } from './compute-resources.ts';
import {
  PULL_POLICIES,
  type ContainerSpec,
  type EnvVarSpec,
  type HostAliases,
  type ProbeSpec,
} from './container-schema.ts';
import { podField, type PodFacts, type Resolver } from './pod-context.ts';

/** Everything of a container's plan that means the same in both dialects. */
export function planContainer(
  spec: ContainerSpec,
  resolve: Resolver,
  pod: PodFacts,
): Omit<ContainerPlan, 'name' | 'label'> {
  if (!spec.image) throw new DiagnosticError('missing-field', spanOf(spec), 'a container needs "image"');
  const own = spec.securityContext;
  const { runAsUser, runAsGroup, runAsNonRoot } = { ...pod.securityContext, ...own };
  return {
    image: resolve.value(spec.image),
    pullPolicy: spec.imagePullPolicy && planPullPolicy(spec.imagePullPolicy, resolve),
    command: spec.command?.flatMap((word) => resolve.values(word)),
    args: spec.args?.flatMap((word) => resolve.values(word)),
    workingDir: spec.workingDir && resolve.value(spec.workingDir),
    envFrom: spec.envFrom?.flatMap((source) => planEnvSource(source, resolve)),
    env: spec.env?.map((variable) => planEnvVar(variable, spec, resolve, pod)) ?? [],
    mounts: spec.volumeMounts?.map((mount) => planMount(mount, resolve)) ?? [],
    runAsUser,
    runAsGroup,
    runAsNonRoot,
    readOnlyRoot: own?.readOnlyRootFilesystem,
    privileged: own?.privileged,
    limits: planLimits(spec, resolve),
    startupProbe: spec.startupProbe && planProbe(spec.startupProbe, spec, resolve),
    readinessProbe: spec.readinessProbe && planProbe(spec.readinessProbe, spec, resolve),
    cluster: pod.onCluster ? clusterContainer(spec, resolve) : undefined,
  };
}

function planPullPolicy(text: Text, resolve: Resolver): PullPolicy | undefined {
  const written = resolve.string(text);
  const policy = PULL_POLICIES.find((name) => name === written);
  if (policy || written === '') return policy;
  const hint = didYouMean(written, PULL_POLICIES);
  throw new DiagnosticError('invalid-value', text.span, `"${written}" is not an imagePullPolicy`, hint);
}

type Item<Field extends 'envFrom' | 'volumeMounts'> = NonNullable<ContainerSpec[Field]>[number];

export function planMount(mount: Item<'volumeMounts'>, resolve: Resolver): Mount {
  const { mountPropagation, recursiveReadOnly } = mount;
  return {
    volume: resolve.string(mount.name),
    path: resolve.string(mount.mountPath),
    subPath: mount.subPath && resolve.string(mount.subPath),
    subPathExpr: mount.subPathExpr && resolve.string(mount.subPathExpr),
    readOnly: mount.readOnly,
    cluster:
      (mountPropagation ?? recursiveReadOnly) && kubernetesFields({ mountPropagation, recursiveReadOnly }, resolve),
  };
}

function planEnvSource({ prefix, secretRef, configMapRef }: Item<'envFrom'>, resolve: Resolver): EnvSource[] {
  const ref = secretRef ?? configMapRef;
  if (!ref) return [];
  const from = {
    kind: secretRef ? 'Secret' : 'ConfigMap',
    name: resolve.string(ref.name),
    optional: ref.optional,
  } as const;
  return [{ from, prefix: prefix && resolve.string(prefix) }];
}

const RUNTIME_FIELDS = new Map<string, 'podIP' | 'hostIP' | 'nodeName'>([
  ['status.podIP', 'podIP'],
  ['status.podIPs', 'podIP'],
  ['status.hostIP', 'hostIP'],
  ['status.hostIPs', 'hostIP'],
  ['spec.nodeName', 'nodeName'],
]);

function planEnvVar(variable: EnvVarSpec, container: ContainerSpec, resolve: Resolver, pod: PodFacts): EnvVar {
  const name = resolve.string(variable.name);
  const { secretKeyRef, configMapKeyRef, fieldRef, resourceFieldRef } = variable.valueFrom ?? {};
  const ref = secretKeyRef ?? configMapKeyRef;
  if (ref) {
    const kind = secretKeyRef ? 'Secret' : 'ConfigMap';
    return {
      name,
      from: { kind, name: resolve.string(ref.name), optional: ref.optional },
      key: resolve.string(ref.key),
    };
  }
  if (pod.onCluster && variable.valueFrom && Object.keys(variable.valueFrom).length > 0) {
    return { name, value: '', cluster: kubernetesFields(variable.valueFrom, resolve) };
  }
  if (fieldRef) {
    const field = RUNTIME_FIELDS.get(resolve.string(fieldRef.fieldPath));
    if (field) return { name, field };
    return { name, value: [{ kind: 'verbatim', text: podField(fieldRef.fieldPath, resolve, pod) }] };
  }
  if (resourceFieldRef) return { name, value: resourceField(resourceFieldRef, container, resolve) };
  return { name, value: variable.value ? resolve.value(variable.value) : '' };
}

function planProbe(probe: ProbeSpec, container: ContainerSpec, resolve: Resolver): Probe {
  return {
    check: planCheck(probe, container, resolve),
    initialDelayMs: (probe.initialDelaySeconds ?? 0) * 1000,
    periodMs: (probe.periodSeconds || 10) * 1000,
    timeoutMs: (probe.timeoutSeconds || 1) * 1000,
    successThreshold: probe.successThreshold || 1,
    failureThreshold: probe.failureThreshold || 3,
  };
}

function planCheck(probe: ProbeSpec, container: ContainerSpec, resolve: Resolver): Probe['check'] {
  const { exec, tcpSocket, httpGet } = probe;
  if (exec) return { kind: 'exec', command: exec.command.map((word) => resolve.string(word)) };
  const target = tcpSocket ?? httpGet;
  if (!target)
    throw new DiagnosticError('missing-field', spanOf(probe), 'a probe needs "exec", "tcpSocket" or "httpGet"');
  const written = resolve.string(target.port);
  const port = container.ports?.find(({ name }) => name?.value === written)?.containerPort ?? Number(written);
  if (!(Number.isInteger(port) && port > 0 && port < 65536)) {
    throw new DiagnosticError(
      'invalid-value',
      target.port.span,
      `"${written}" is neither a port nor the name of one in "ports"`,
    );
  }
  const host = target.host && resolve.string(target.host);
  if (!httpGet) return { kind: 'tcp', port, host };
  return {
    kind: 'http',
    port,
    host,
    path: httpGet.path ? resolve.string(httpGet.path) : '/',
    scheme: httpGet.scheme === 'HTTPS' ? 'https' : 'http',
    headers:
      httpGet.httpHeaders?.map(({ name, value }) => ({ name: resolve.string(name), value: resolve.string(value) })) ??
      [],
  };
}

export function planHostAliases(aliases: HostAliases | undefined, resolve: Resolver): PodPlan['hostAliases'] {
  return aliases?.map(({ ip, hostnames = [] }) => ({
    ip: resolve.string(ip),
    hostnames: hostnames.map((name) => resolve.string(name)),
  }));
}

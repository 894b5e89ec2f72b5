// A plan as a Pod for people and policy checkers to read: each container has its own command, in place of the shim's.
import type { ContainerPlan, EnvVar, KubernetesFields, PodPlan, Value } from '../../../pod/index.ts';
import { containersOf } from '../layout.ts';
import { dnsLabel, objectName } from '../names.ts';
import { keySource, kubeletSource, wholeSource } from './variables.ts';
import { podVolumes, type PodVolumes } from './volumes.ts';

/** It asks no cluster, and names Secrets without reading them. Scripts are shown as annotations. */
export async function plainPod(plan: PodPlan, namespace: string): Promise<KubernetesFields> {
  const volumes = await podVolumes(plan, {
    nameOf: (_, name) => Promise.resolve(name),
    existingClaim: (name) => Promise.resolve(name),
    runClaim: (claim, template) => Promise.resolve(template?.metadata.name ?? objectName(claim)),
  });
  const { cluster, pullSecrets = [], initContainers } = plan;
  const inSeconds = (ms: number | undefined) => (ms === undefined ? undefined : Math.ceil(ms / 1000));
  const scripts = plan.files.flatMap(({ container, content }) =>
    container && content ? [[`script.windlass.dev/${dnsLabel(container)}`, shown(content)] as const] : [],
  );
  const plain = (container: ContainerPlan) => plainContainer(container, volumes);
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: {
      name: objectName(plan.name),
      namespace,
      labels: cluster?.metadata.labels,
      annotations: { ...cluster?.metadata.annotations, ...Object.fromEntries(scripts) },
    },
    spec: {
      ...cluster?.spec,
      restartPolicy: 'Never',
      serviceAccountName: cluster?.serviceAccountName,
      imagePullSecrets: unlessEmpty(pullSecrets.map((name) => ({ name }))),
      hostAliases: plan.hostAliases,
      activeDeadlineSeconds: inSeconds(plan.timeoutMs),
      terminationGracePeriodSeconds: inSeconds(plan.gracePeriodMs),
      initContainers: unlessEmpty(initContainers.map(plain)),
      containers: containersOf(plan).slice(initContainers.length).map(plain),
      volumes: unlessEmpty(volumes.specs),
    },
  };
}

function plainContainer(container: ContainerPlan, volumes: PodVolumes): KubernetesFields {
  const { name, image, command, args, workingDir, env, envFrom = [], mounts } = container;
  return {
    name: dnsLabel(name),
    image: shown(image),
    imagePullPolicy: container.pullPolicy,
    command: unlessEmpty(command?.map(expandable)),
    args: unlessEmpty(args?.map(expandable)),
    workingDir: workingDir && shown(workingDir),
    envFrom: unlessEmpty(envFrom.map(wholeSource)),
    env: unlessEmpty(env.map(plainVariable)),
    ...container.cluster,
    volumeMounts: unlessEmpty(mounts.map(volumes.mountOf)),
  };
}

function plainVariable(variable: EnvVar): KubernetesFields {
  const { name } = variable;
  if ('from' in variable) return { name, valueFrom: keySource(variable.from, variable.key) };
  const valueFrom = kubeletSource(variable);
  return valueFrom || !('value' in variable) ? { name, valueFrom } : { name, value: expandable(variable.value) };
}

/** What an earlier step will write is named between angle brackets. */
function shown(value: Value, escape = (data: string) => data): string {
  if (typeof value === 'string') return value;
  return value
    .map((part) => {
      if (typeof part === 'string') return part;
      if (part.kind === 'output') return `<${part.output} of ${part.container}>`;
      return part.kind === 'path' ? part.path : escape(part.text);
    })
    .join('');
}

/** Kubernetes would expand `$(VAR)` in data, unless its dollar is doubled. */
const expandable = (value: Value) => shown(value, (data) => data.replace(/\$(?=[($])/g, '$$$$'));

const unlessEmpty = <T>(list: readonly T[] | undefined) => (list?.length ? list : undefined);

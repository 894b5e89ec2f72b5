import {
  clusterPod,
  kubernetesFields,
  nonEmpty,
  planContainer,
  planHostAliases,
  planMount,
  secondsInMs,
  type PodFacts,
} from '../../../dialect/index.ts';
import type { Text } from '../../../manifests/index.ts';
import type { ClusterPod, ContainerPlan, PodPlan, Volume } from '../../../pod/index.ts';
import { idOf } from '../../model/node-name.ts';
import { durationMs, naturalNumber, waitMs } from '../../model/settings.ts';
import { MAIN } from '../../model/template.ts';
import type { Bindings } from '../../references/bindings.ts';
import { resolverFor, resolveSetting, resolveString } from '../../references/resolve.ts';
import type { Activation } from '../context.ts';
import { INPUTS_VOLUME, planInputArtifacts } from './input-artifacts.ts';
import type { DeclaredOutputs } from './outputs.ts';
import { podSpecOf, type PodContainer, type PodSpec } from './spec.ts';
import { timeLimitMs } from './time-limit.ts';
import { planVolumes } from './volumes.ts';

const STAGING = { volume: 'windlass.staging', path: '/argo/staging' };
const SCRIPT = 'script';

export function planPod(activation: Activation, declared: DeclaredOutputs): PodPlan {
  const { run, template, bindings } = activation;
  const common = commonBindingsOf(activation);
  const spec = podSpecOf(activation, common);
  const pod = factsOf(activation, spec, common);
  const resolve = resolverFor(bindings);
  const source = template.script?.source && resolve.value(template.script.source);
  const userMounts = (containers: readonly PodContainer[]) =>
    containers.flatMap(({ volumeMounts = [] }) => volumeMounts.map((mount) => planMount(mount, resolve)));
  const main = spec.containers.filter(({ name }) => name.value === MAIN);
  const inputs = planInputArtifacts(activation, userMounts(main));
  const addedMounts = source ? [...inputs.mounts, STAGING] : inputs.mounts;

  const plan = (container: PodContainer): ContainerPlan => {
    const name = resolve.string(container.name);
    const planned = planContainer(container, resolve, pod);
    const mirrored = container.mirrorVolumeMounts ? [...userMounts(spec.containers), ...addedMounts] : [];
    const mounts = new Map([...mirrored, ...planned.mounts].map((mount) => [mount.path, mount]));
    const artifacts = declared.artifacts.filter((each) => each.container === name).map(({ output }) => output);
    return {
      ...planned,
      name,
      label: name === MAIN && !template.containerSet ? activation.label : `${activation.label}/${name}`,
      env: [...executorEnv(name, pod), ...planned.env],
      mounts: [...mounts.values()],
      artifacts: nonEmpty(artifacts),
    };
  };
  const planMain = (container: PodContainer): ContainerPlan => {
    const planned = {
      ...plan(container),
      after: container.dependencies?.map((name) => resolve.string(name)),
      retry: retryOf(activation),
    };
    if (planned.name !== MAIN) return planned;
    return {
      ...planned,
      args: source ? [...(planned.args ?? []), [{ kind: 'path', path: `${STAGING.path}/${SCRIPT}` }]] : planned.args,
      mounts: [...planned.mounts, ...addedMounts],
      captureStdout: activation.keepsResult,
      outputs: nonEmpty(declared.files),
    };
  };

  const added = [STAGING.volume, INPUTS_VOLUME].filter((name) => addedMounts.some(({ volume }) => volume === name));
  return {
    name: pod.name,
    volumes: [...planVolumes(activation, spec, common, pod), ...added.map((name): Volume => ({ name, kind: 'empty' }))],
    files: source ? [{ volume: STAGING.volume, path: SCRIPT, content: source, mode: 0o755, container: MAIN }] : [],
    artifacts: inputs.artifacts,
    initContainers: spec.initContainers.map(plan),
    sidecars: spec.sidecars.map(plan),
    containers: spec.containers.map(planMain),
    timeoutMs: secondsInMs(spec.activeDeadlineSeconds) ?? timeLimitMs(template, bindings),
    gracePeriodMs: secondsInMs(spec.terminationGracePeriodSeconds),
    daemon: template.daemon,
    cluster: pod.onCluster ? planCluster(activation, spec, common, pod) : undefined,
    pullSecrets: spec.imagePullSecrets?.length
      ? spec.imagePullSecrets.flatMap(({ name }) => (name ? resolveString(name, common) : []))
      : run.pullSecretsOf(pod.serviceAccountName),
    hostAliases: planHostAliases(spec.hostAliases, resolve),
  };
}

/** The parts of a pod's spec that a plan has fields for. */
const PLANNED = new Set([
  'containers',
  'initContainers',
  'sidecars',
  'executor',
  'volumes',
  'imagePullSecrets',
  'hostAliases',
  'serviceAccountName',
  'activeDeadlineSeconds',
  'terminationGracePeriodSeconds',
]);

function planCluster({ template, bindings }: Activation, spec: PodSpec, common: Bindings, pod: PodFacts): ClusterPod {
  const resolve = resolverFor(common);
  const { resources, securityContext } = spec.executor ?? {};
  return {
    ...clusterPod(pod, Object.fromEntries(Object.entries(spec).filter(([field]) => !PLANNED.has(field))), resolve),
    helpers: spec.executor && kubernetesFields({ resources, securityContext }, resolve),
    pendingTimeoutMs: resolveSetting(template.pendingTimeout, durationMs, bindings),
  };
}

/** The workflow's own pod settings are filled in for each pod, and may read its inputs and the steps before it. */
function commonBindingsOf({ run, bindings, callerBindings }: Activation): Bindings {
  return { ...callerBindings, ...bindings, keepsUnresolved: run.workflow.document.keepsUnresolved };
}

/** What the workflow gives the pod, then what the template does, which wins. */
export function writtenMetadata(activation: Activation, field: 'labels' | 'annotations'): [string, string][] {
  const { run, template, bindings } = activation;
  const entries = (map: ReadonlyMap<string, Text>, seen: Bindings) =>
    [...map].map(([key, value]): [string, string] => [key, resolveString(value, seen)]);
  const [common, own] = [run.workflow.spec.podMetadata?.[field], template.metadata?.[field]];
  return [...(common ? entries(common, commonBindingsOf(activation)) : []), ...(own ? entries(own, bindings) : [])];
}

function factsOf(activation: Activation, spec: PodSpec, common: Bindings): PodFacts {
  const { run, name, bindings } = activation;
  const { identity, workflow } = run;
  const id = idOf(name, identity);
  const metadata = (field: 'labels' | 'annotations', own: Record<string, string>) =>
    new Map([
      ...Object.entries(own).map(([key, value]): [string, string] => [`workflows.argoproj.io/${key}`, value]),
      ...writtenMetadata(activation, field),
    ]);
  return {
    name: bindings.pod ?? id,
    namespace: identity.namespace,
    uid: `${identity.uid.slice(0, -8)}${name.hash.toString(16).padStart(8, '0')}`,
    serviceAccountName: spec.serviceAccountName ? resolveString(spec.serviceAccountName, common) : 'default',
    labels: metadata('labels', { workflow: identity.name, completed: 'false' }),
    annotations: metadata('annotations', { 'node-name': name.text, 'node-id': id }),
    securityContext: spec.securityContext,
    onCluster: workflow.shelf.onCluster,
  };
}

/** The variables of upstream's executor that scripts read. Nothing reads the progress that a step reports. */
function executorEnv(container: string, pod: PodFacts): ContainerPlan['env'] {
  return [
    { name: 'ARGO_CONTAINER_NAME', value: container },
    { name: 'ARGO_NODE_ID', value: pod.annotations.get('workflows.argoproj.io/node-id') ?? '' },
    { name: 'ARGO_PROGRESS_FILE', value: '/tmp/argo-progress' },
  ];
}

/** Upstream's `retries` counts the first try too. */
function retryOf({ template, bindings }: Activation): ContainerPlan['retry'] {
  const strategy = template.containerSet?.retryStrategy;
  const tries = resolveSetting(strategy?.retries, naturalNumber, bindings);
  return tries ? { retries: tries - 1, delayMs: resolveSetting(strategy?.duration, waitMs, bindings) ?? 0 } : undefined;
}

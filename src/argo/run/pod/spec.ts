import { mergeOver, type ContainerSpec } from '../../../dialect/index.ts';
import { ORIGIN, spanOf, type Text } from '../../../manifests/index.ts';
import { without, type Removal } from '../../model/patch-removals.ts';
import { requirePodPatch } from '../../model/pod-patch.ts';
import { MAIN } from '../../model/template.ts';
import type { Bindings } from '../../references/bindings.ts';
import { resolveString } from '../../references/resolve.ts';
import type { PodPatch } from '../../schema/pod.ts';
import { Literal } from '../../schema/texts.ts';
import { named } from '../../schema/values.ts';
import type { Activation } from '../context.ts';
import { clusterSettings } from './cluster.ts';

export interface PodContainer extends ContainerSpec {
  readonly name: Text;
  readonly dependencies?: readonly Text[];
  readonly mirrorVolumeMounts?: boolean;
}

/** The pod in Kubernetes' terms, with the workflow's settings under the template's and both patches on top. */
export interface PodSpec extends Omit<Partial<PodPatch>, 'containers' | 'initContainers'> {
  readonly containers: readonly PodContainer[];
  readonly initContainers: readonly PodContainer[];
  readonly sidecars: readonly PodContainer[];
  /** What patches say of upstream's own containers. */
  readonly executor?: Partial<PodContainer>;
}

// Upstream's own containers, which patches often give resources to.
const EXECUTORS = new Set(['init', 'wait', 'supervisor']);

export function podSpecOf(activation: Activation, common: Bindings): PodSpec {
  const { run, template, bindings } = activation;
  const { spec: workflow, shelf } = run.workflow;
  const { containerSet: set, initContainers = [], sidecars = [] } = template;
  const single = template.container ?? template.script;
  const shared = set?.volumeMounts ?? [];
  const containers = single
    ? [{ ...single, name: new Literal(MAIN, spanOf(single)) }]
    : (set?.containers ?? []).map((each) => ({ ...each, volumeMounts: [...(each.volumeMounts ?? []), ...shared] }));
  let spec: PodSpec = {
    ...(shelf.onCluster && clusterSettings(activation)),
    containers,
    initContainers,
    sidecars,
    volumes: template.volumes,
    imagePullSecrets: workflow.imagePullSecrets,
    securityContext: template.securityContext ?? workflow.securityContext,
    serviceAccountName: template.serviceAccountName ?? workflow.serviceAccountName,
    hostAliases: [...(workflow.hostAliases ?? []), ...(template.hostAliases ?? [])],
  };
  for (const [text, seen] of [
    [workflow.podSpecPatch, common],
    [template.podSpecPatch, bindings],
  ] as const) {
    const patch = text && requirePodPatch(resolveString(text, seen), text, shelf.onCluster);
    if (patch) spec = patched(patch.removals.reduce(removed, spec), patch.additions);
  }
  return spec;
}

function removed(spec: PodSpec, removal: Removal): PodSpec {
  const [field, ...rest] = removal;
  const left = without(spec, removal);
  if (field === 'containers') return without(left, ['sidecars', ...rest]);
  return field === 'initContainers' && rest.length === 0 ? { ...left, initContainers: [] } : left;
}

/** To Kubernetes a sidecar is one more container, and so is one that only the patch names. */
function patched(spec: PodSpec, { containers = [], initContainers = [], ...settings }: PodPatch): PodSpec {
  const isOwn = ({ name }: PodContainer) => !EXECUTORS.has(name.value);
  const isMain = ({ name }: PodContainer) => spec.containers.some((main) => main.name.value === name.value);
  return {
    ...mergeOver({ ...spec, [ORIGIN]: settings[ORIGIN] }, settings),
    containers: patchEach(spec.containers, containers.filter(isMain)),
    sidecars: patchEach(
      spec.sidecars,
      containers.filter((each) => isOwn(each) && !isMain(each) && each.name.value !== MAIN),
    ),
    initContainers: patchEach(spec.initContainers, initContainers.filter(isOwn)),
    executor: [...initContainers, ...containers]
      .filter((each) => !isOwn(each))
      .reduce<PodSpec['executor']>((all, each) => mergeOver(all ?? {}, each), spec.executor),
  };
}

function patchEach(containers: readonly PodContainer[], patches: readonly PodContainer[]): PodContainer[] {
  const kept = containers.map((container) => {
    const patch = named(patches, container.name.value);
    return patch ? mergeOver(container, patch) : container;
  });
  return [...kept, ...patches.filter(({ name }) => !named(containers, name.value))];
}

import type { KubernetesFields, PodPlan } from '../../../pod/index.ts';
import type { AgentCode } from '../agent-code.ts';
import { containersOf } from '../layout.ts';
import { CLAIM_LABEL, dnsLabel } from '../names.ts';
import type { RunObjects } from '../objects.ts';
import { addedVolumes, agent, installer, isGated } from './added-containers.ts';
import type { ChosenImage } from './images.ts';
import { NON_ROOT_UID, stepContainer } from './step-container.ts';
import type { PodVolumes } from './volumes.ts';

export interface PodParts {
  readonly code: AgentCode;
  /** In the order of `containersOf`. */
  readonly images: readonly ChosenImage[];
  readonly volumes: PodVolumes;
  readonly objects: RunObjects;
  readonly runUid: string;
}

export interface PodDraft {
  readonly labels: Readonly<Record<string, string>>;
  readonly annotations: Readonly<Record<string, string>>;
  /** To be tried in order, for as long as the cluster forbids them. */
  readonly specs: readonly KubernetesFields[];
}

/** All of the plan's containers run from the start, each waiting in its shim, so that no step costs the kubelet a second. */
export async function draftPod(plan: PodPlan, parts: PodParts): Promise<PodDraft> {
  const { code, images, volumes, objects, runUid } = parts;
  const { cluster, pullSecrets = [], gracePeriodMs } = plan;
  const [steps, account, secrets] = await Promise.all([
    Promise.all(
      containersOf(plan).flatMap((container, index) =>
        images[index] ? stepContainer(container, index, images[index], parts) : [],
      ),
    ),
    cluster && objects.nameOf('ServiceAccount', cluster.serviceAccountName),
    Promise.all(pullSecrets.map(async (name) => ({ name: await objects.nameOf('Secret', name) }))),
  ]);
  const [claim] = cluster?.spec.affinity || cluster?.spec.nodeName ? [] : volumes.exclusiveClaims;
  const together = claim === undefined ? undefined : { [CLAIM_LABEL]: dnsLabel(`${claim}-${runUid}`) };

  const specAs = (user: number | undefined): KubernetesFields => {
    // A daemon must be ready for a Service to send it traffic, which a pod with an ended container never is.
    const isInit = plan.daemon === true;
    const [first, ours] = [installer(plan, code, isInit), agent(plan, code, volumes, user)];
    // `tkn logs -f` follows each container to its end before the next, so the agent comes last where it can.
    // A hook of the user's holds back the containers after it, and may be waiting for its own command to start.
    const hasHook = containersOf(plan).some((each) => Object.hasOwn(each.cluster?.lifecycle ?? {}, 'postStart'));
    const rest = isGated(plan) || hasHook ? [ours, ...steps] : [...steps, ours];
    return {
      ...cluster?.spec,
      ...(together && { affinity: onOneNode(together) }),
      restartPolicy: 'Never',
      serviceAccountName: account,
      imagePullSecrets: secrets.length > 0 ? secrets : undefined,
      hostAliases: plan.hostAliases,
      terminationGracePeriodSeconds: gracePeriodMs === undefined ? undefined : Math.ceil(gracePeriodMs / 1000),
      initContainers: isInit ? [first] : undefined,
      containers: isInit ? rest : [first, ...rest],
      volumes: [...volumes.specs, ...addedVolumes(plan, code)],
    };
  };
  const main = plan.containers.find(({ name }) => name === 'main') ?? plan.containers[0];
  const user = volumes.agentActsForSteps ? userOf(plan, main, images) : undefined;
  return {
    labels: { ...cluster?.metadata.labels, ...together },
    annotations: {
      'kubectl.kubernetes.io/default-container': dnsLabel(main?.name ?? ''),
      ...cluster?.metadata.annotations,
    },
    specs: user === 0 ? [specAs(user), specAs(undefined)] : [specAs(user)],
  };
}

/** The step's user as far as it is known. It is root only in a pod that lets its step be root. */
function userOf(
  plan: PodPlan,
  main: PodPlan['containers'][number] | undefined,
  images: readonly ChosenImage[],
): number | undefined {
  if (main && images[containersOf(plan).indexOf(main)]?.needsUser) return NON_ROOT_UID;
  return main?.runAsUser ?? (main?.runAsNonRoot ? undefined : 0);
}

/** Pods that share a claim which only one node can mount would otherwise wait for each other, or for ever. */
function onOneNode(matchLabels: Readonly<Record<string, string>>): KubernetesFields {
  const term = { labelSelector: { matchLabels }, topologyKey: 'kubernetes.io/hostname' };
  return { podAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [term] } };
}

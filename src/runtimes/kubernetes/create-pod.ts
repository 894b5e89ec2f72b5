import { isAlreadyThere, isForbidden, type ApiError, type Resources } from '../../kubernetes/index.ts';
import { PlanError, type PodAttempt } from '../../pod/index.ts';
import { backoffMs, pause } from '../../system/index.ts';
import { GENERATION_LABEL, NODE_LABEL, nodeLabel, objectName, RUN_LABEL, suffixed } from './names.ts';
import { isRefusal, type RunObjects } from './objects.ts';
import type { PodState } from './pod-watch.ts';
import type { ClusterSetup } from './setup.ts';
import type { PodDraft } from './spec/pod-spec.ts';

/** A pod that is being deleted, and has our name, is usually gone within this. */
const NAME_PATIENCE_MS = 5000;
/** Kubernetes gives a new namespace its `default` account in its own time. */
const ACCOUNT_PATIENCE_MS = 10_000;

export function identityOf(
  { id, generation = 0 }: Pick<PodAttempt, 'id' | 'generation'>,
  runUid: string,
): Record<string, string> {
  return { [RUN_LABEL]: runUid, [NODE_LABEL]: nodeLabel(id), [GENERATION_LABEL]: String(generation) };
}

export function hasLabels({ metadata }: PodState, labels: Readonly<Record<string, string>>): boolean {
  return Object.entries(labels).every(([key, value]) => metadata.labels?.[key] === value);
}

interface Maker {
  readonly setup: ClusterSetup;
  readonly objects: RunObjects;
  readonly pods: Resources<PodState>;
}

/** Makes the pod under upstream's name or, if another has that, under one of its own. Waits while a quota is full. */
export async function createPod(
  wanted: string,
  draft: PodDraft,
  attempt: PodAttempt,
  { setup, objects, pods }: Maker,
): Promise<PodState> {
  const identity = identityOf(attempt, setup.run.uid);
  const owner = await setup.podOwner?.(attempt.id);
  const own = { labels: { ...draft.labels, ...identity }, annotations: draft.annotations };
  const [specs, since] = [[...draft.specs], Date.now()];
  let name = objectName(wanted);
  let isWaiting = false;

  /** Gives the pod if the refusal means that it is there, and otherwise readies the next try. */
  const overcome = async (error: ApiError): Promise<PodState | undefined> => {
    const waitedMs = Date.now() - since;
    if (isAlreadyThere(error)) {
      const holder = await pods.find(name);
      if (!holder) return undefined;
      const isLeaving = holder.metadata.deletionTimestamp !== undefined;
      if (!isLeaving && hasLabels(holder, identity)) return holder;
      if (!isLeaving || waitedMs > NAME_PATIENCE_MS) name = suffixed(name, JSON.stringify(identity));
    } else if (isFullQuota(error.message)) {
      if (!isWaiting) attempt.onWaiting?.(`waiting for room in the namespace's quota: ${error.message}`);
      isWaiting = true;
    } else if (isForbidden(error) && specs.length > 1) specs.shift();
    else if (!isPassing(error, waitedMs))
      throw new PlanError('pod', `the cluster refused the pod: ${error.message}`, { cause: error });
    return undefined;
  };
  try {
    for (let tries = 0; ; tries++) {
      attempt.signal.throwIfAborted();
      // Not to be aborted: we must know whether there is a pod.
      const pod = await pods
        .create({ metadata: objects.metadata(name, own, owner), spec: specs[0] })
        .catch((error: unknown) => (isRefusal(error) ? overcome(error) : Promise.reject(error)));
      if (pod) return pod;
      await pause(backoffMs(tries, 50, isWaiting ? 3000 : 400), attempt.signal);
    }
  } finally {
    if (isWaiting) attempt.onWaiting?.();
  }
}

/** Pods that are made together may conflict over a quota's count. */
function isPassing({ status, message }: ApiError, waitedMs: number): boolean {
  return status === 409 || (/"default" not found/.test(message) && waitedMs < ACCOUNT_PATIENCE_MS);
}

/** A quota of which nothing is used will never have more room. */
function isFullQuota(message: string): boolean {
  return /exceeded quota/.test(message) && /used: .*=0*[1-9].*, limited/.test(message);
}

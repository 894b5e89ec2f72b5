import { EVENTS, type KubeObject } from '../../kubernetes/index.ts';
import type { PodPlan } from '../../pod/index.ts';
import { pause } from '../../system/index.ts';
import type { PodState } from './pod-watch.ts';
import type { ClusterSetup } from './setup.ts';
import { unschedulable, type Trouble } from './trouble.ts';

export interface Starting {
  readonly plan: PodPlan;
  readonly setup: ClusterSetup;
  readonly pod: () => PodState;
  /** Whether any other pod of the run holds a place that this one may get. */
  readonly othersRun: () => boolean;
  /** Why its agent, which is running, can't be reached. */
  readonly unreachable: () => string | undefined;
  readonly onWaiting: (reason?: string) => void;
}

interface PodEvent extends KubeObject {
  readonly reason?: string;
  readonly message?: string;
}

interface Holdup {
  readonly reason: string;
  readonly errorCause: Trouble['errorCause'];
  /** How many times `stuckMs` it may last: for ever, if it passes by itself. */
  readonly patience: number;
}

const LOOK_MS = 1000;
/** What is wrong for less long is usually a claim being bound, or a cache catching up. */
const QUIET_MS = 4000;
const EVENTS_EVERY = 10;
/** A cloud takes minutes to make a disk, or to move one between nodes. */
const DISK_PATIENCE = 6;
/** A pod's timeout is counted by its agent. One that is shorter than a start shouldn't end a pod that has none yet. */
const SHORTEST_START_MS = 60_000;

/** Watches over a pod until its agent answers, when `signal` is aborted. Says what holds it up, and gives up on it in time. */
export async function watchStart(starting: Starting, signal: AbortSignal): Promise<Trouble | undefined> {
  const { plan, setup, onWaiting } = starting;
  const since = Date.now();
  let [heldSince, stuckSince] = [since, since];
  let said: string | undefined;
  let events: readonly PodEvent[] = [];
  try {
    for (let looks = 1; ; looks++) {
      await pause(LOOK_MS, signal);
      if (looks % EVENTS_EVERY === 0) events = await eventsOf(starting.pod(), setup, signal);
      if (signal.aborted) return undefined;
      const [holdup, now] = [holdupOf(starting, events), Date.now()];
      if (!holdup) heldSince = now;
      if (!holdup || holdup.patience === Infinity) stuckSince = now;
      const lasting = now - heldSince >= QUIET_MS ? holdup : undefined;
      if (lasting?.reason !== said) onWaiting(lasting && `waiting: ${lasting.reason}`);
      said = lasting?.reason;

      if (lasting && now - stuckSince >= (setup.stuckMs ?? Infinity) * lasting.patience) {
        return { outcome: 'error', errorCause: lasting.errorCause, message: lasting.reason };
      }
      const late = overdue(plan, now - since, lasting);
      if (late) return late;
    }
  } finally {
    if (said !== undefined) onWaiting();
  }
}

function holdupOf({ pod, othersRun, unreachable }: Starting, events: readonly PodEvent[]): Holdup | undefined {
  const last = (pattern: RegExp) =>
    events.findLast(({ reason = '', message = '' }) => pattern.test(reason) && !message.includes('failed to sync'));
  const [noNode, problem] = [unschedulable(pod()), unreachable()];
  if (noNode) {
    const isNodeComing = last(/^(TriggeredScaleUp|Nominated)$/) !== undefined;
    const isQueue = noNode.isQueued || isNodeComing || (/Insufficient/.test(noNode.why) && othersRun());
    const patience = isQueue ? Infinity : /unbound/.test(noNode.why) ? DISK_PATIENCE : 1;
    return { reason: `no node can take the pod: ${noNode.why}`, errorCause: 'unschedulable', patience };
  }
  if (problem !== undefined) {
    return { reason: `the pod's agent can't be reached through pods/exec: ${problem}`, errorCause: 'pod', patience: 2 };
  }
  // Images are pulled only once the volumes and the network are there.
  const warning = last(/^Pull(ing|ed)$/) ? undefined : last(/^Failed(Mount|AttachVolume|MapVolume|CreatePodSandBox)$/);
  const patience = warning?.message?.includes('hostPath') ? 1 : DISK_PATIENCE;
  return warning && { reason: `the pod can't start: ${warning.message}`, errorCause: 'pod', patience };
}

function overdue(
  { timeoutMs = Infinity, cluster }: PodPlan,
  waitedMs: number,
  holdup: Holdup | undefined,
): Trouble | undefined {
  const pendingMs = cluster?.pendingTimeoutMs ?? Infinity;
  const [errorCause, why] = holdup ? [holdup.errorCause, `: ${holdup.reason}`] : ['pod' as const, ''];
  if (waitedMs >= pendingMs)
    return { outcome: 'failed', errorCause, message: `the pod did not start within ${pendingMs / 1000}s${why}` };
  if (waitedMs < Math.max(timeoutMs, holdup ? 0 : SHORTEST_START_MS)) return undefined;
  return {
    outcome: 'timedOut',
    errorCause,
    message: `the pod had not started when its timeout of ${timeoutMs / 1000}s passed${why}`,
  };
}

/** A volume that can't be mounted, or a node on its way, shows only in events, which not everyone may read. */
function eventsOf(pod: PodState, { client, namespace }: ClusterSetup, signal: AbortSignal): Promise<PodEvent[]> {
  return client
    .resources<PodEvent>(EVENTS, namespace)
    .list({ fieldSelector: `involvedObject.uid=${pod.metadata.uid}`, signal })
    .catch(() => []);
}

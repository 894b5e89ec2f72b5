import { connectDirectly } from '../../http/index.ts';
import { ApiError, isConflict, PODS } from '../../kubernetes/index.ts';
import { PlanError, type PodAttempt, type PodPlan, type PodResult } from '../../pod/index.ts';
import { errorMessage, MachineError, pollUntil, unlessAborted } from '../../system/index.ts';
import { agentCodeFor } from './agent-code.ts';
import { createPod, hasLabels, identityOf } from './create-pod.ts';
import { execIn } from './link/exec.ts';
import { Knocking } from './link/knocking.ts';
import { RELEASE_PATIENCE_MS, releaseStray } from './link/strays.ts';
import { nodeLabel } from './names.ts';
import { RunObjects } from './objects.ts';
import { hasEnded, PodWatch, type PodState } from './pod-watch.ts';
import { removeRunObjects } from './remains.ts';
import { resultOf } from './result.ts';
import { Session } from './session.ts';
import type { ClusterDriver, ClusterSetup } from './setup.ts';
import { draftPod } from './spec/pod-spec.ts';
import { prepare } from './spec/prepare.ts';
import { isForsaken } from './trouble.ts';

const KUBELET_LAG_MS = 10_000;

/** Makes one real pod for each plan. It asks nothing of the cluster until the first. */
export function createClusterDriver(setup: ClusterSetup): ClusterDriver {
  const { client, namespace, run, keepsPods } = setup;
  const closed = new AbortController();
  const pods = client.resources<PodState>(PODS, namespace);
  const objects = new RunObjects(setup, closed.signal);
  const agentCode = agentCodeFor(setup, objects);
  const knocking = new Knocking();
  const sessions = new Map<string, Session>();
  /** By address, the pods of daemons. */
  const daemons = new Map<string, string>();
  /** The uids of pods that have been let go. */
  const settled = new Set<string>();
  let watching: PodWatch | undefined;
  const watched = async (): Promise<PodWatch> => {
    await (watching ??= new PodWatch(pods, run.uid, closed.signal)).synced;
    return watching;
  };

  const deletePod = async ({ metadata: { name, uid } }: PodState, isGraceful = false): Promise<void> => {
    settled.add(uid);
    await pods.delete(name, { uid, gracePeriodSeconds: isGraceful ? undefined : 1 }).catch((error: unknown) => {
      if (!isConflict(error)) setup.warn(`pod ${name} could not be deleted: ${errorMessage(error)}`);
    });
  };

  const open = async (plan: PodPlan, attempt: PodAttempt): Promise<Session> => {
    if (attempt.script)
      throw new PlanError('config', "a single step can't be mocked on kubernetes; mock its whole task");
    const watch = await unlessAborted(watched(), attempt.signal);
    const earlier = watch.pods(nodeLabel(attempt.id));
    const survivor = earlier.find((pod) => hasLabels(pod, identityOf(attempt, run.uid)) && !isForsaken(pod));
    const prepared = () => prepare(plan, setup, objects, closed.signal);
    const given = { setup, watch, knocking, plan, attempt };
    if (survivor)
      return new Session({
        ...given,
        pod: survivor,
        isAdopted: true,
        assignment: async () => (await prepared()).assignment,
      });

    await Promise.all(earlier.map((pod) => deletePod(pod)));
    const { assignment, ...parts } = await unlessAborted(prepared(), attempt.signal);
    const draft = await draftPod(plan, { ...parts, code: await agentCode(plan), objects, runUid: run.uid });
    const pod = await createPod(plan.name, draft, attempt, { setup, objects, pods });
    return new Session({ ...given, pod, isAdopted: false, assignment: () => Promise.resolve(assignment) });
  };

  const runPod = async (plan: PodPlan, attempt: PodAttempt): Promise<PodResult> => {
    let session: Session | undefined;
    let address = '';
    const onReady = (ip: string): void => {
      if (session) daemons.set((address = ip), session.pod.metadata.name);
      attempt.onReady(ip);
    };
    try {
      session = await open(plan, { ...attempt, onReady });
      sessions.set(attempt.id, session);
      attempt.onPlaced?.(session.pod.metadata.name);
      return await session.attend();
    } catch (error) {
      if (error instanceof PlanError)
        return resultOf(plan, undefined, { outcome: 'error', errorCause: error.about, message: error.message });
      if (attempt.signal.aborted && !session) return resultOf(plan, undefined, { outcome: 'stopped' });
      throw error instanceof ApiError
        ? new MachineError(`the cluster at ${client.server} failed: ${error.message}`, { cause: error })
        : error;
    } finally {
      daemons.delete(address);
    }
  };

  const unsettled = async (node?: string): Promise<PodState[]> =>
    (await watched()).pods(node).filter((pod) => !hasEnded(pod) && !settled.has(pod.metadata.uid));

  const letGo = async (session: Session): Promise<void> => {
    const { pod, endsItself } = session;
    // An agent that exits by itself spares the node the work of killing it.
    if (endsItself && (await session.release(RELEASE_PATIENCE_MS))) settled.add(pod.metadata.uid);
    session.hangUp();
    if (!keepsPods || !(endsItself || hasEnded(pod))) await deletePod(pod);
  };

  // A short pod may have run, and have a log to keep, before its kubelet says so.
  const leavesPending = ({ metadata }: PodState): Promise<boolean> => {
    const hasLeft = async () => (await pods.find(metadata.name))?.status?.phase !== 'Pending';
    return pollUntil(hasLeft, { everyMs: 250, patienceMs: KUBELET_LAG_MS, signal: closed.signal });
  };

  const endStray = async (pod: PodState): Promise<void> => {
    const hadPlan = await releaseStray(execIn(setup, pod.metadata.name), closed.signal);
    if (!hadPlan || !(await leavesPending(pod))) await deletePod(pod);
  };

  return {
    run: runPod,
    async remove(id) {
      const session = sessions.get(id);
      sessions.delete(id);
      if (session) return letGo(session);
      // A run that was stopped while it had no engine never asks for the pods that were left running.
      await Promise.all((await unsettled(nodeLabel(id))).map((pod) => deletePod(pod, true)));
    },
    isPodAddress: (host) => daemons.has(host),
    connect(host, port, signal) {
      const pod = daemons.get(host);
      return pod === undefined
        ? connectDirectly(host, port, signal)
        : execIn(setup, pod)(['nc', host, String(port)], signal);
    },
    async close(ending) {
      try {
        for (const session of sessions.values()) session.hangUp();
        if (ending && !keepsPods) await removeRunObjects(client, { namespace, uid: run.uid, ...ending });
        if (ending && keepsPods) await Promise.all((await unsettled()).map(endStray));
      } finally {
        closed.abort();
      }
    },
  };
}

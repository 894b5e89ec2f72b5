import { connectDirectly } from '../../http/index.ts';
import { ApiError, isConflict } from '../../kubernetes/index.ts';
import { PlanError, type PodAttempt, type PodPlan, type PodResult } from '../../pod/index.ts';
import { errorMessage, MachineError, unlessAborted, withTimeLimit } from '../../system/index.ts';
import { agentCodeFor } from './agent-code.ts';
import { createPod, hasLabels, identityOf, nodeLabel } from './create-pod.ts';
import { execIn } from './exec.ts';
import { FOLDERS } from './layout.ts';
import { Link } from './link.ts';
import { PODS } from './names.ts';
import { RunObjects } from './objects.ts';
import { draftPod } from './pod-spec.ts';
import { hasEnded, PodWatch, type PodState } from './pod-watch.ts';
import { prepare } from './prepare.ts';
import { removeRunObjects } from './remains.ts';
import { resultOf } from './result.ts';
import { Session } from './session.ts';
import type { ClusterDriver, ClusterSetup } from './setup.ts';
import { isForsaken } from './trouble.ts';

const RELEASE_PATIENCE_MS = 10_000;

/** Makes one real pod for each plan. It asks nothing of the cluster until the first. */
export function createClusterDriver(setup: ClusterSetup): ClusterDriver {
  const { client, namespace, run, keepsPods } = setup;
  const closed = new AbortController();
  const pods = client.resources<PodState>(PODS, namespace);
  const objects = new RunObjects(setup, closed.signal);
  const agentCode = agentCodeFor(setup, objects);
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

  const deletePod = async ({ metadata: { name, uid } }: PodState): Promise<void> => {
    settled.add(uid);
    await pods.delete(name, { uid, gracePeriodSeconds: 1 }).catch((error: unknown) => {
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
    const given = { setup, watch, plan, attempt };
    if (survivor)
      return new Session({
        ...given,
        pod: survivor,
        isAdopted: true,
        assignment: async () => (await prepared()).assignment,
      });

    await Promise.all(earlier.map(deletePod));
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

  /** An engine that was killed after it had recorded a pod's result left the agent waiting. */
  const releaseStray = async (pod: PodState): Promise<void> => {
    const wasReleased = await withTimeLimit(RELEASE_PATIENCE_MS, closed.signal, async (signal) => {
      const link = new Link({
        exec: execIn(setup, pod.metadata.name),
        folders: FOLDERS,
        assignment: () => Promise.reject(new Error('it never began')),
        onEvent: () => undefined,
        awaitChance: (failures) => (failures === 0 ? Promise.resolve() : Promise.reject(new Error('it has no agent'))),
        signal,
      });
      link.tell({ type: 'release' });
      return link.keepUp().then(
        () => true,
        () => false,
      );
    });
    const now = wasReleased ? undefined : await pods.find(pod.metadata.name);
    // One that isn't pending was let go a moment ago, and its status will say so.
    if (now?.status?.phase === 'Pending') await deletePod(now);
  };

  return {
    run: runPod,
    async remove(id) {
      const session = sessions.get(id);
      sessions.delete(id);
      if (!session) return;
      settled.add(session.pod.metadata.uid);
      const stays = keepsPods && (hasEnded(session.pod) || session.endsItself);
      if (stays && session.endsItself) await session.release(RELEASE_PATIENCE_MS);
      session.hangUp();
      if (!stays) await deletePod(session.pod);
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
        if (!ending || !keepsPods) return;
        const strays = (await watched()).pods().filter((pod) => !hasEnded(pod) && !settled.has(pod.metadata.uid));
        await Promise.all(strays.map(releaseStray));
      } finally {
        closed.abort();
      }
    },
  };
}

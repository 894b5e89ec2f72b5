import { onAbort } from '../../system/index.ts';
import type { PodAttempt } from '../contract.ts';
import { PlanError } from '../errors.ts';
import type { ContainerPlan, PodPlan } from '../plan.ts';
import { Crew } from './crew.ts';
import type { PodProgress } from './progress.ts';
import type { ContainerResult } from '../result.ts';
import { endedWell, type Ending } from './run-container.ts';
import type { Supervision } from './supervise.ts';

/** Kubernetes' default. */
const GRACE_MS = 30_000;
/** Sidecars and daemons are stopped on the way to success, where half a minute would be felt. */
const SERVER_GRACE_MS = 2_000;

/** A pod, as far as the order of its containers goes. */
interface SequencedPod {
  readonly plan: PodPlan;
  readonly attempt: PodAttempt;
  readonly ip: string;
  /** Takes one container from its plan to its result. */
  run(container: ContainerPlan, role: ContainerResult['role'], supervision: Supervision): Promise<Ending>;
}

/** Runs a pod's containers in their order. Everything that befalls them goes into `progress`. */
export async function runContainers(live: SequencedPod, progress: PodProgress): Promise<void> {
  for (const container of live.plan.initContainers) {
    if (!(await takeTurn(container, 'init', live, progress))) return;
  }
  const sidecars = live.plan.sidecars.length > 0 ? startSidecars(live, progress) : undefined;
  await sidecars?.ready;
  await runMainContainers(live, progress);
  await sidecars?.stop();
}

function startSidecars(live: SequencedPod, progress: PodProgress): { ready: Promise<void>; stop(): Promise<void> } {
  const { sidecars, gracePeriodMs: graceMs = SERVER_GRACE_MS } = live.plan;
  const stop = new AbortController();
  onAbort(progress.stop, () => stop.abort());
  let endings: Promise<void>[] = [];
  const ready = new Promise<void>((resolve) => {
    const markReady = awaitAll(sidecars, progress, resolve);
    endings = sidecars.map(async (sidecar) => {
      const onReady = (): void => markReady(sidecar);
      try {
        const { result, fault } = await live.run(sidecar, 'sidecar', { stop: stop.signal, graceMs, onReady });
        progress.ended.set(sidecar.name, result);
        if (fault) throw fault;
      } catch (error) {
        progress.fail(error, sidecar.name);
      }
      // Tekton starts the steps once each sidecar is ready or has ended, however it ended.
      onReady();
    });
  });
  return {
    ready,
    async stop() {
      stop.abort();
      await Promise.all(endings);
    },
  };
}

/** Gives a function to call as each container gets ready, and calls `onAllReady` after the last. */
function awaitAll(
  containers: readonly ContainerPlan[],
  { unready }: PodProgress,
  onAllReady: () => void,
): (container: ContainerPlan) => void {
  for (const { name } of containers) unready.add(name);
  return ({ name }) => {
    if (unready.delete(name) && unready.size === 0) onAllReady();
  };
}

async function runMainContainers(live: SequencedPod, progress: PodProgress): Promise<void> {
  const { containers, daemon } = live.plan;
  const announce = (): void => {
    if (containers.some(({ name }) => !progress.ended.has(name))) live.attempt.onReady(live.ip);
  };
  const markReady = daemon ? awaitAll(containers, progress, announce) : undefined;

  const waitingFor = new Map(containers.map((container) => [container, new Set(container.after)]));
  const dependants = new Map<string, ContainerPlan[]>(containers.map(({ name }) => [name, []]));
  for (const [container, names] of waitingFor) {
    for (const name of names) dependants.get(name)?.push(container);
  }
  let allWell = true;
  const crew = new Crew();
  const visit = async (container: ContainerPlan): Promise<void> => {
    waitingFor.delete(container);
    crew.join(container);
    const isAwaited = daemon === true || (dependants.get(container.name) ?? []).length > 0;
    const othersEnded = isAwaited ? undefined : () => crew.outlast(container);
    const onReady = markReady && ((): void => markReady(container));
    if (!(await takeTurn(container, 'main', live, progress, { onReady, othersEnded }))) {
      crew.leave(container);
      allWell = false;
      // A daemon that can't get ready any more would keep its clients waiting for ever.
      if (progress.unready.size > 0) progress.halt({ outcome: 'failed' });
      return;
    }
    onReady?.();
    const released = (dependants.get(container.name) ?? []).filter((dependant) => {
      const names = waitingFor.get(dependant);
      return names?.delete(container.name) && names.size === 0;
    });
    const visits = released.map(visit);
    crew.leave(container);
    await Promise.all(visits);
  };
  await Promise.all(containers.filter(({ after }) => !after?.length).map(visit));

  const [stuck] = waitingFor.keys();
  if (!allWell) return;
  if (stuck) progress.fail(new PlanError('config', `"${stuck.name}" waits for a container that can never end`));
  // A timeout that passes while the sidecars stop comes too late to matter.
  else progress.decide({ outcome: 'succeeded' });
}

/** Runs an init or main container, unless it ended under an earlier engine. Gives whether those after it may start. */
async function takeTurn(
  container: ContainerPlan,
  role: 'init' | 'main',
  live: SequencedPod,
  progress: PodProgress,
  hooks: Pick<Supervision, 'onReady' | 'othersEnded'> = {},
): Promise<boolean> {
  const adopted = progress.ended.get(container.name);
  if (adopted) return judge(container, adopted, progress);
  if (progress.stop.aborted) return false;
  const { gracePeriodMs: graceMs = live.plan.daemon ? SERVER_GRACE_MS : GRACE_MS } = live.plan;
  try {
    const { result, fault } = await live.run(container, role, { stop: progress.stop, graceMs, ...hooks });
    progress.ended.set(container.name, result);
    if (fault) throw fault;
    const well = judge(container, result, progress);
    if (result.state === 'exited' || result.state === 'timedOut') {
      await live.attempt.onContainerEnd(result).catch((error: unknown) => progress.crash(error));
    }
    return well;
  } catch (error) {
    progress.fail(error, container.name);
    return false;
  }
}

function judge(container: ContainerPlan, result: ContainerResult, progress: PodProgress): boolean {
  if (endedWell(container, result)) return true;
  if (result.state === 'stopped') return false;
  const what =
    result.state === 'timedOut'
      ? `ran past its timeout of ${(container.timeoutMs ?? 0) / 1000}s`
      : `exited with code ${result.exitCode}`;
  progress.decide({ outcome: 'failed', message: `"${container.name}" ${what}` }, container.name);
  return false;
}

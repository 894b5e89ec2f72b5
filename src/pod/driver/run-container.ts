import { onAbort, pause } from '../../system/index.ts';
import { actOut, type Act } from './acting.ts';
import { collect } from '../output/collect.ts';
import { viewAsPlanned, prepareContainer } from '../spec/container-spec.ts';
import { isGuarded } from '../spec/guards.ts';
import type { LivePod } from './live-pod.ts';
import { OutputTaps } from '../output/output-taps.ts';
import type { ContainerPlan } from '../plan.ts';
import { changesFolder } from './pod-folder.ts';
import { lendPrivateFiles, ownerFor } from '../credentials/private-files.ts';
import type { ContainerResult } from '../result.ts';
import type { Container, ContainerSpec, OutputListener } from '../runtime.ts';
import { supervise, type Exit, type Supervision } from './supervise.ts';

const STOPPING_PAUSE_MS = 10;

export interface Ending {
  readonly result: ContainerResult;
  /** Something went wrong around the container, which fails its pod. */
  readonly fault?: unknown;
}

/** Takes one container from its plan to its result. Rejects if it could not be started. */
export async function runContainer(
  container: ContainerPlan,
  role: ContainerResult['role'],
  live: LivePod,
  supervision: Supervision,
): Promise<Ending> {
  const { name, label, guards } = container;
  if (guards && (await isGuarded(container, viewAsPlanned(live)))) {
    writeExitCode(container, 0, live);
    return { result: { name, label, role, state: 'guarded' } };
  }
  const { attempt } = live;
  const act = attempt.script?.acts.get(name);
  if (act && attempt.script) {
    const result = await actOut(container, role, { act, clock: attempt.script.clock, attempt }, supervision);
    leaveWhatWasActed(container, act, result, live);
    return { result };
  }
  const spec = await prepareContainer(container, live);
  supervision.stop.throwIfAborted();

  const taps = new OutputTaps(container, spec, live);
  const startedAt = live.pod.survivors?.get(name)?.startedAt ?? Date.now();
  const { running, exit } = await runTries(container, spec, taps, live, supervision).finally(() => taps.end());
  const { state, exitCode } = exit;
  const ended = { name, label, role, state, exitCode, startedAt, finishedAt: Date.now() };
  writeExitCode(container, exitCode, live);
  if (endedWell(container, ended) && (container.outputs ?? container.artifacts)) await supervision.othersEnded?.();

  // What a stopped container left is still saved, unless the user can't wait.
  const signal = supervision.stop.aborted ? live.attempt.hurry : supervision.stop;
  const { products, fault } = await collect({ container, spec, running, taps }, live.setup.artifacts, signal);
  const result = { ...ended, ...products };
  if (!endedWell(container, result)) await keepChanges(running, result, live);
  // A container that failed has a better explanation for its missing outputs than their being missing.
  return { result, fault: exit.fault ?? (endedWell(container, result) ? fault : undefined) };
}

function leaveWhatWasActed(container: ContainerPlan, act: Act, result: ContainerResult, live: LivePod): void {
  writeExitCode(container, result.exitCode ?? 0, live);
  for (const { name, ...file } of result.state === 'exited' ? (live.plan.outputs ?? []) : []) {
    const value = act.podOutputs?.get(name);
    if (value !== undefined) live.volumes.place(file, value);
  }
}

async function keepChanges(running: Container, { name, role }: ContainerResult, live: LivePod): Promise<void> {
  if (live.setup.keptFolder === undefined || role === 'sidecar' || live.attempt.signal.aborted) return;
  // A shell says so if they are missing, and the pod's result doesn't depend on them.
  await running.keepChanges?.(changesFolder(live.folder, name)).catch(() => undefined);
}

/** Whether those that wait for the container may start. */
export function endedWell(container: ContainerPlan, result: ContainerResult | undefined): boolean {
  if (result?.state === 'guarded') return true;
  return result?.state === 'exited' && (result.exitCode === 0 || container.continueOnError === true);
}

async function runTries(
  container: ContainerPlan,
  spec: ContainerSpec,
  taps: OutputTaps,
  live: LivePod,
  supervision: Supervision,
): Promise<{ running: Container; exit: Exit }> {
  const { retries = 0, delayMs = 0 } = container.retry ?? {};
  const { stop } = supervision;
  const survivor = live.pod.survivors?.get(container.name);
  const tryOnce = async (retry: number): Promise<{ running: Container; exit: Exit }> => {
    const running = await (retry === survivor?.retry
      ? survivor.adopt(spec, unlessStopping(taps.writeAgain(survivor.delivered), stop))
      : live.pod.start(spec, unlessStopping(taps.write, stop), stop));
    return { running, exit: await supervise(running, container, live, supervision) };
  };
  live.attempt.onContainerStart(container);
  for (let retry = survivor?.retry ?? 0; ; retry++) {
    const takeBack = lendCredentials(container, spec, live);
    const { running, exit } = await tryOnce(retry).finally(takeBack);
    if (exit.state !== 'exited' || exit.exitCode === 0 || retry >= retries) return { running, exit };
    await pause(delayMs, stop);
    if (stop.aborted) return { running, exit: { ...exit, state: 'stopped' } };
    taps.forgetCaptured();
  }
}

/** A reader that has stalled, such as a pager, holds a step up, but only slows one that is being stopped. */
function unlessStopping(write: OutputListener, stop: AbortSignal): OutputListener {
  return (stream, chunk) => {
    const taken = write(stream, chunk);
    if (!taken) return undefined;
    return new Promise((resolve, reject) => {
      const stopListening = onAbort(stop, () => setTimeout(resolve, STOPPING_PAUSE_MS));
      taken.finally(stopListening).then(resolve, reject);
    });
  };
}

export function lendCredentials(
  { credentials }: ContainerPlan,
  spec: ContainerSpec,
  live: Pick<LivePod, 'volumes' | 'setup'>,
): (() => void) | undefined {
  if (!credentials || !spec.homeFiles?.length) return undefined;
  live.volumes.place(credentials.at, undefined);
  const owner = ownerFor(spec.user);
  const reader = owner && live.setup.runtime.hasOtherUsers ? 'anyone' : owner;
  return lendPrivateFiles(live.volumes.locate(credentials.at), spec.homeFiles, reader);
}

function writeExitCode(container: ContainerPlan, exitCode: number, live: LivePod): void {
  for (const file of container.exitCodeFiles ?? []) live.volumes.place(file, String(exitCode));
}

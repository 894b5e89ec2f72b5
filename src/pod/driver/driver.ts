import { existsSync } from 'node:fs';
import { errorMessage, MachineError, onAbort, removeTree, startTimer } from '../../system/index.ts';
import { absentArtifacts, fillVolumes } from '../volumes/inputs.ts';
import { viewAsPlanned } from '../spec/container-spec.ts';
import { everyContainerOf } from '../containers.ts';
import type { DriverSetup, PodAttempt, PodDriver } from '../contract.ts';
import { checkEnvironmentSources } from '../spec/environment.ts';
import { podImages, type ImageSource } from '../image/images.ts';
import { KeptPods } from './kept-pods.ts';
import { withPodOutputs } from '../output/outputs.ts';
import type { PodPlan } from '../plan.ts';
import { fileNameFor, openPodFolder } from './pod-folder.ts';
import { PodProgress } from './progress.ts';
import type { ContainerResult, PodResult } from '../result.ts';
import { runContainer } from './run-container.ts';
import type { Pod, PodSpec } from '../runtime.ts';
import { runContainers } from './sequence.ts';
import { resolveValue } from '../spec/values.ts';
import { PodVolumes } from '../volumes/volumes.ts';

const MAX_HOSTNAME_LENGTH = 63;

export function createDriver(setup: DriverSetup): PodDriver {
  const folderOf = (id: string): string => `${setup.podsFolder}/${fileNameFor(id)}`;
  const kept = setup.keptFolder === undefined ? undefined : new KeptPods(setup.keptFolder);
  return {
    async run(plan, attempt) {
      const result = await runPod(plan, attempt, folderOf(attempt.id), setup);
      kept?.note(attempt.id, result);
      return result;
    },
    async shell(plan, request) {
      const own = folderOf(request.id);
      const folder = [own, kept?.folderOf(request.id) ?? own].find(existsSync) ?? own;
      const spec = { ...podSpec(plan, folder), folder: `${folder}/shell` };
      return (await import('./shell.ts')).runShell(plan, request, { folder, spec }, setup);
    },
    async remove(id) {
      await setup.runtime.discardPod?.(runtimeFolder(folderOf(id)));
      await kept?.offer(id, folderOf(id)).catch(brokenFolder);
      await (setup.runtime.removeFolder ?? removeTree)(folderOf(id)).catch(brokenFolder);
    },
  };
}

async function runPod(plan: PodPlan, attempt: PodAttempt, folder: string, setup: DriverSetup): Promise<PodResult> {
  const progress = new PodProgress();
  const { stop, ended } = progress;
  const { timeoutMs, artifacts = [] } = plan;
  const volumes = new PodVolumes(plan.volumes, folder, setup);
  const images = podImages(setup, plan.pullSecrets ?? [], stop);
  const stopListening = onAbort(attempt.signal, () => progress.halt({ outcome: 'stopped' }));
  const cancelTimeout =
    timeoutMs === undefined
      ? undefined
      : startTimer(timeoutMs - timeTakenBy(attempt.finished), () => progress.timeOut(timeoutMs));
  let pod: Pod | undefined;
  try {
    const hasSurvivors = (await setup.runtime.hasSurvivors?.(runtimeFolder(folder))) ?? false;
    for (const result of await openPodFolder(folder, attempt.finished, hasSurvivors).catch(brokenFolder)) {
      ended.set(result.name, result);
    }
    stop.throwIfAborted();
    await checkNeeds(plan, attempt, volumes, images, setup, progress);
    stop.throwIfAborted();
    pod = await setup.runtime.createPod(podSpec(plan, folder), stop);
    // Volumes that were taken over hold their files already, as the earlier containers left them.
    if (ended.size === 0 && !hasSurvivors) await fillVolumes(plan, { folder, volumes, ended, setup }, stop);
    const absent = absentArtifacts(artifacts, volumes);
    const live = { plan, attempt, setup, folder, pod, volumes, images, absent, ended };
    await runContainers(
      { plan, attempt, ip: pod.ip, run: (container, role, told) => runContainer(container, role, live, told) },
      progress,
    );
  } catch (error) {
    progress.fail(error);
  } finally {
    stopListening();
    cancelTimeout?.();
    await pod?.remove().catch((error: unknown) => progress.crash(error));
    await volumes.removeProjected().catch(brokenFolder);
  }
  return withPodOutputs(progress.result(plan), plan, volumes);
}

/** Finds a missing volume, Secret or image before the first container runs, rather than halfway through the pod. */
async function checkNeeds(
  plan: PodPlan,
  { script }: PodAttempt,
  volumes: PodVolumes,
  images: ImageSource,
  { config }: DriverSetup,
  progress: PodProgress,
): Promise<void> {
  const checks = everyContainerOf(plan).map(async (container) => {
    if (progress.ended.has(container.name) || script?.acts.has(container.name)) return;
    try {
      for (const { volume } of container.mounts) volumes.root(volume);
      checkEnvironmentSources(container, config);
      const { image } = container;
      const isKnown =
        typeof image === 'string' || image.every((part) => typeof part === 'string' || part.kind !== 'output');
      if (isKnown) await images(resolveValue(image, viewAsPlanned(progress)), container.pullPolicy);
    } catch (error) {
      progress.fail(error, container.name);
    }
  });
  await Promise.all(checks);
}

function podSpec(plan: PodPlan, folder: string): PodSpec {
  const { name, daemon, initContainers, sidecars, containers, hostAliases = [] } = plan;
  const isChain = containers.every(
    ({ after }, index) => index === 0 || after?.includes(containers[index - 1]?.name ?? ''),
  );
  const hostname = name.replace(/[^a-zA-Z0-9.-]/g, '-').slice(0, MAX_HOSTNAME_LENGTH);
  return {
    hostname: hostname.replace(/^[.-]+|[.-]+$/g, '') || 'pod',
    folder: runtimeFolder(folder),
    serves: daemon === true || sidecars.length > 0 || !isChain,
    isProbed: [...initContainers, ...containers].some(
      ({ startupProbe }) => startupProbe && startupProbe.check.kind !== 'exec',
    ),
    hostAliases,
  };
}

/** Containers that ran side by side count once. */
function timeTakenBy(finished: readonly ContainerResult[]): number {
  let total = 0;
  let countedUpTo = 0;
  for (const { startedAt = 0, finishedAt = 0 } of finished.toSorted(
    (a, b) => (a.startedAt ?? 0) - (b.startedAt ?? 0),
  )) {
    total += Math.max(0, finishedAt - Math.max(startedAt, countedUpTo));
    countedUpTo = Math.max(countedUpTo, finishedAt);
  }
  return total;
}

function runtimeFolder(podFolder: string): string {
  return `${podFolder}/runtime`;
}

function brokenFolder(error: unknown): never {
  throw new MachineError(`can't keep a pod's files: ${errorMessage(error)}`, { cause: error });
}

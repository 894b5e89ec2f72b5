// A shell, or one command, in the place of a container that has ended.
import { existsSync, mkdirSync } from 'node:fs';
import { absentArtifacts, fillVolumes } from '../volumes/inputs.ts';
import { prepareContainer } from '../spec/container-spec.ts';
import { everyContainerOf } from '../containers.ts';
import type { DriverSetup, ShellRequest } from '../contract.ts';
import { PlanError } from '../errors.ts';
import { podImages } from '../image/images.ts';
import type { PodPlan } from '../plan.ts';
import { changesFolder } from './pod-folder.ts';
import { lendCredentials } from './run-container.ts';
import type { ContainerSpec, Pod, PodSpec } from '../runtime.ts';
import { PodVolumes } from '../volumes/volumes.ts';

/** The last is where images that are made for debugging, and have nothing else, keep theirs. */
const SHELLS = ['sh', '/bin/sh', '/busybox/sh'];
const PREFER_BASH = 'command -v bash >/dev/null && exec bash; exec "$0"';

/** `folder` is the pod's own, with its volumes as they were left. If it is gone, the pod is set up afresh in it. */
export async function runShell(
  plan: PodPlan,
  request: ShellRequest,
  { folder, spec }: { readonly folder: string; readonly spec: PodSpec },
  setup: DriverSetup,
): Promise<number> {
  const { signal, hasTerminal } = request;
  const container = everyContainerOf(plan).find(({ name }) => name === request.container);
  if (!container) throw new PlanError('config', `the pod has no container "${request.container}"`);
  const hasVolumes = existsSync(folder);
  const changes = request.isElsewhere ? undefined : [changesFolder(folder, container.name)].find(existsSync);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const ended = new Map(request.ended.map((result) => [result.name, result]));
  const volumes = new PodVolumes(plan.volumes, folder, setup);
  const { artifacts = [] } = plan;
  const pod = await setup.runtime.createPod(spec, signal);
  try {
    if (!pod.attach) throw new PlanError('config', `the ${setup.runtime.name} runtime can't open a shell`);
    if (!hasVolumes) await fillVolumes(plan, { folder, volumes, ended, setup }, signal);
    const images = podImages(setup, plan.pullSecrets ?? [], signal);
    const live = { plan, setup, folder, pod, volumes, images, absent: absentArtifacts(artifacts, volumes), ended };
    // A tag may have moved since, and the image that is here is the one that the step had.
    const step = await prepareContainer({ ...container, pullPolicy: 'IfNotPresent' }, live);
    const argv = request.command ?? (await shellOf(pod, step, signal));
    request.onOpen({ argv: step.argv, hasVolumes, hasChanges: changes !== undefined });
    const env = new Map([...(hasTerminal ? [['TERM', process.env.TERM ?? 'xterm'] as const] : []), ...step.env]);
    const takeBack = lendCredentials(container, step, live);
    return await pod
      .attach({ ...step, argv, env }, { changes, hasTerminal, isShell: !request.command, signal })
      .finally(takeBack);
  } finally {
    await pod.remove();
    await setup.runtime.discardPod?.(spec.folder);
    await volumes.removeProjected();
  }
}

async function shellOf(pod: Pod, step: ContainerSpec, signal: AbortSignal): Promise<string[]> {
  for (const shell of SHELLS) {
    const trial = { ...step, argv: [shell, '-c', 'exit 0'], homeFiles: undefined };
    const { exited } = await pod.start(trial, () => undefined, signal);
    if ((await exited) === 0) return [shell, '-c', PREFER_BASH, shell];
  }
  const wayOut = 'run one of its programs with -- COMMAND, or look through another image with --image';
  throw new PlanError('image', `the image ${step.image.reference} has no shell; ${wayOut}`);
}

import { lstatSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { errorCode, idRange, moveOver, removeTree, runInRange, withAccess } from '../../system/index.ts';
import { describeLocation, type ArtifactInput, type ArtifactStore } from '../artifacts.ts';
import { viewAsPlanned } from '../spec/container-spec.ts';
import { blame, PlanError } from '../errors.ts';
import type { LivePod } from '../driver/live-pod.ts';
import type { PodPlan, VolumePath } from '../plan.ts';
import { resolveValue } from '../spec/values.ts';
import type { PodVolumes } from './volumes.ts';

/** Puts in place the files and artifacts that a pod needs before its first container. */
export async function fillVolumes(
  { files, artifacts = [] }: PodPlan,
  { folder, volumes, ended, setup }: Pick<LivePod, 'folder' | 'volumes' | 'ended' | 'setup'>,
  signal: AbortSignal,
): Promise<void> {
  for (const { container, content, mode, ...where } of files) {
    if (container === undefined) volumes.place(where, content && resolveValue(content, viewAsPlanned({ ended })), mode);
  }
  await loadArtifacts(artifacts, volumes, { store: setup.artifacts, staging: `${folder}/staging` }, signal);
}

/** Each is put together in `staging`, so a failed one leaves nothing in a volume. */
async function loadArtifacts(
  inputs: readonly ArtifactInput[],
  volumes: PodVolumes,
  { store, staging }: { readonly store: ArtifactStore; readonly staging: string },
  signal: AbortSignal,
): Promise<void> {
  // An artifact inside another's folder must land after it, in whichever order they are listed.
  for (const input of inputs.toSorted((a, b) => a.to.path.length - b.to.path.length)) {
    try {
      await mkdir(staging);
      const fetched = `${staging}/artifact`;
      if (await store.load(input, fetched, signal)) await putInPlace(fetched, volumes.locate(input.to));
      else if (!input.optional) throw new Error(`${describeLocation(input.from)} was not found`);
    } catch (error) {
      throw error instanceof PlanError ? error : blame('artifact', `artifact "${input.name}"`, error);
    } finally {
      await removeTree(staging);
    }
  }
}

async function putInPlace(fetched: string, destination: string): Promise<void> {
  try {
    await moveOver(fetched, destination);
  } catch (error) {
    // An earlier step may have left a folder on the way to one of the user's subordinate ids.
    const range = idRange();
    if (!range || (errorCode(error) !== 'EACCES' && errorCode(error) !== 'EPERM')) throw error;
    await runInRange(range, 'cp', ['-RPT', '--preserve=mode,timestamps', '--remove-destination', fetched, destination]);
  }
}

/** Where optional artifacts would be, had they been found. */
export function absentArtifacts(inputs: readonly ArtifactInput[], volumes: PodVolumes): VolumePath[] {
  const isThere = (path: string) => withAccess(() => lstatSync(path, { throwIfNoEntry: false }));
  return inputs.filter(({ optional, to }) => optional && !isThere(volumes.locate(to))).map(({ to }) => to);
}

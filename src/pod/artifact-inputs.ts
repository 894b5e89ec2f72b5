import { existsSync } from 'node:fs';
import { cp, lstat, mkdir, readdir, rename, rm } from 'node:fs/promises';
import type { ArtifactInput, ArtifactStore } from './artifacts.ts';
import { blame, errorCode, PlanError } from './errors.ts';
import { removeTree } from './files.ts';
import type { VolumePath } from './plan.ts';
import type { PodVolumes } from './volumes.ts';

/** Fetches a pod's artifacts into its volumes. Each is put together in `staging`, so a failed one leaves nothing in a volume. */
export async function loadArtifacts(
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
      if (await store.load(input, fetched, signal)) await moveOver(fetched, volumes.locate(input.to));
      else if (!input.optional) throw new PlanError('artifact', `artifact "${input.name}" was not found${at(input)}`);
    } catch (error) {
      throw error instanceof PlanError ? error : blame('artifact', `artifact "${input.name}"`, error);
    } finally {
      await removeTree(staging);
    }
  }
}

/** Where optional artifacts would be, had they been found. */
export function absentArtifacts(inputs: readonly ArtifactInput[], volumes: PodVolumes): VolumePath[] {
  return inputs.filter(({ optional, to }) => optional && !existsSync(volumes.locate(to))).map(({ to }) => to);
}

function at({ from }: ArtifactInput): string {
  if (from.kind === 'repository') return ` at key "${from.key}"`;
  // A URL's user and query may be credentials.
  return from.kind === 'http'
    ? ` at ${from.url.replace(/\/\/[^/]*@|\?.*/g, (part) => (part[0] === '?' ? '' : '//'))}`
    : '';
}

/** Folders are merged; anything else is replaced, and a link is never followed. */
async function moveOver(source: string, destination: string): Promise<void> {
  const existing = await lstat(destination).catch(() => undefined);
  const isFolder = (await lstat(source)).isDirectory();
  if (existing?.isDirectory()) {
    if (!isFolder) throw new Error('it is a file, and a folder is in its place');
    for (const name of await readdir(source)) await moveOver(`${source}/${name}`, `${destination}/${name}`);
    return;
  }
  if (existing) await rm(destination);
  try {
    await rename(source, destination);
  } catch (error) {
    if (errorCode(error) !== 'EXDEV') throw error;
    await cp(source, destination, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true });
  }
}

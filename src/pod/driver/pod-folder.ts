import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { errorCode, makeFolder, removeTree } from '../../system/index.ts';
import type { ContainerResult } from '../result.ts';

const PRIVATE = 0o700;

/**
 * Makes a pod's folder, or takes over the one that a killed engine left.
 * Gives those of the `finished` containers whose work is still in it. It is kept for them, and for survivors.
 */
export async function openPodFolder(
  folder: string,
  finished: readonly ContainerResult[],
  hasSurvivors: boolean,
): Promise<ContainerResult[]> {
  const marker = `${folder}/restarted-at`;
  if (!makePrivateFolder(folder)) {
    const restartedAt = existsSync(marker) ? Number(readFileSync(marker, 'utf8')) : -1;
    const kept = finished.filter(({ finishedAt = 0 }) => finishedAt > restartedAt);
    if (kept.length > 0 || hasSurvivors) return kept;
    await removeTree(folder);
    makePrivateFolder(folder);
  }
  // Should this engine be killed too, the next must not take the new, empty volumes for the ones those containers wrote.
  if (finished.length > 0) writeFileSync(marker, String(Math.max(...finished.map(({ finishedAt = 0 }) => finishedAt))));
  return [];
}

function makePrivateFolder(folder: string): boolean {
  try {
    return makeFolder(folder, PRIVATE);
  } catch (error) {
    if (errorCode(error) !== 'ENOENT') throw error;
    mkdirSync(folder, { recursive: true, mode: PRIVATE });
    return true;
  }
}

/** A file name of its own for any name, which stays readable for the usual ones. */
export function fileNameFor(name: string): string {
  return name.replace(/^\.|[^\w.-]/g, (character) => `%${character.charCodeAt(0).toString(16)};`) || '%';
}

/** Where a container that failed leaves what it wrote outside its volumes. */
export function changesFolder(podFolder: string, container: string): string {
  return `${podFolder}/changes-${fileNameFor(container)}`;
}

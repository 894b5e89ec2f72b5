// What a killed engine leaves behind. Only Docker's containers outlive it, and its code is loaded only if there are some.
import { existsSync } from 'node:fs';
import { takeBackHomeLoans } from '../pod/index.ts';
import { notePath } from './docker/run-note.ts';

export function hasDockerRemains(scratchFolder: string): boolean {
  return existsSync(notePath(scratchFolder));
}

/** Ends the containers that outlived a killed engine, and deletes their credentials, for a run that will not adopt them. */
export async function removeRemains(scratchFolder: string): Promise<void> {
  await takeBackHomeLoans(scratchFolder);
  if (hasDockerRemains(scratchFolder)) await (await import('./docker/index.ts')).removeDockerRemains(scratchFolder);
}

export async function hasRunningRemains(scratchFolder: string): Promise<boolean> {
  return hasDockerRemains(scratchFolder) && (await import('./docker/index.ts')).hasRunningDockerRemains(scratchFolder);
}

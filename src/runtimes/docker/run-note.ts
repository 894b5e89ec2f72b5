// What a later process must know to clean up after a run whose engine was killed. It exists only while there is
// something to clean up.
import { mkdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { type BindMount } from '../../pod/index.ts';
import { errorMessage, MachineError, writeAtomically } from '../../system/index.ts';
import type { Endpoint } from './endpoint.ts';
import type { Holdings } from './holdings.ts';
import { takeBack, type Loan } from './loans.ts';
import { handOver, unlock } from './ownership.ts';
import type { Toolbox } from './toolbox.ts';

/** File systems stamp files from a coarser clock than ours. */
const CLOCK_SLACK_MS = 50;

export interface RunNote {
  readonly endpoint: Endpoint;
  readonly hasNetwork: boolean;
  /** Folders that outlive their pods, one of the user's with the time from which files in it can be the run's work. */
  readonly volumes: readonly (readonly [folder: string, since?: number])[];
  readonly loans?: readonly Loan[];
}

export function notePath(scratchFolder: string): string {
  return `${scratchFolder}/docker.json`;
}

export function readNote(scratchFolder: string): RunNote | undefined {
  try {
    return JSON.parse(readFileSync(notePath(scratchFolder), 'utf8')) as RunNote;
  } catch {
    return undefined;
  }
}

export function writeNote(scratchFolder: string, note: RunNote): RunNote {
  const path = notePath(scratchFolder);
  try {
    mkdirSync(scratchFolder, { recursive: true, mode: 0o700 });
    writeAtomically(path, JSON.stringify(note));
    return note;
  } catch (cause) {
    throw new MachineError(`can't write ${path}: ${errorMessage(cause)}`, { cause });
  }
}

/** The entries that `RunNote.volumes` lacks for these mounts. Of this machine's folders, only the user's own count. */
export function newVolumes({ volumes }: RunNote, mounts: readonly BindMount[]): RunNote['volumes'] {
  return mounts.flatMap(({ source, readOnly, isClaim, isUsers }): RunNote['volumes'] => {
    if (readOnly || !(isClaim || isUsers) || volumes.some(([folder]) => folder === source)) return [];
    if (isClaim) return [[source]];
    const stats = statSync(source, { throwIfNoEntry: false });
    return stats?.isDirectory() && stats.uid === process.getuid?.() ? [[source, Date.now() - CLOCK_SLACK_MS]] : [];
  });
}

/** Removes all that the engine holds for the run, sees to the files that it left, and deletes the note. */
export async function cleanUp(
  scratchFolder: string,
  note: RunNote,
  holdings: Holdings,
  toolbox: Toolbox,
): Promise<void> {
  await holdings.removeAll(note);
  for (const loan of note.loans ?? []) await takeBack(toolbox, loan);
  for (const [folder, since] of note.volumes)
    await (since ? handOver(toolbox, folder, since) : unlock(toolbox, folder));
  await unlock(toolbox, scratchFolder);
  rmSync(notePath(scratchFolder), { force: true });
}

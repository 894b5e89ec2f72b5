// The containers that a killed engine left for the run with this scratch folder, wherever it ran them.
import { errorMessage, MachineError } from '../../system/index.ts';
import { Api } from './api.ts';
import { Holdings } from './holdings.ts';
import { imageSource } from './images.ts';
import { cleanUp, notePath, readNote, type RunNote } from './run-note.ts';
import { Toolbox } from './toolbox.ts';

export async function removeDockerRemains(scratchFolder: string): Promise<void> {
  const note = readNote(scratchFolder);
  if (!note) return;
  try {
    const holdings = await holdingsOf(note, scratchFolder);
    const toolbox = new Toolbox(holdings, imageSource(holdings.api, { warn() {} }, new AbortController().signal));
    await cleanUp(scratchFolder, note, holdings, toolbox);
  } catch (cause) {
    const wayOut = `to leave them behind, delete ${notePath(scratchFolder)}`;
    throw new MachineError(`the run's containers can't be removed: ${errorMessage(cause)}; ${wayOut}`, { cause });
  }
}

/** A container engine that can't be reached runs none. */
export async function hasRunningDockerRemains(scratchFolder: string): Promise<boolean> {
  const note = readNote(scratchFolder);
  try {
    return note !== undefined && (await (await holdingsOf(note, scratchFolder)).isAnyRunning());
  } catch {
    return false;
  }
}

async function holdingsOf({ endpoint }: RunNote, scratchFolder: string): Promise<Holdings> {
  return new Holdings(await Api.open(endpoint), scratchFolder, () => undefined);
}

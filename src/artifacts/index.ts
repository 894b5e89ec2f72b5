// Moving artifacts between paths on this machine and where they are kept: the local repository, HTTP servers and git.
import { blame, type ArtifactStore } from '../pod/index.ts';
import { repositoryObject } from './repository.ts';
import type { StoreSetup } from './setup.ts';

export type { StoreSetup } from './setup.ts';

export function createArtifactStore(setup: StoreSetup): ArtifactStore {
  return {
    load: (input, destination, signal) =>
      reporting(`artifact "${input.name}" can't be loaded`, signal, async () =>
        (await import('./load.ts')).loadArtifact(input, destination, setup, signal),
      ),
    save: (output, source, signal) =>
      reporting(`artifact "${output.name}" can't be saved`, signal, async () =>
        (await import('./save.ts')).saveArtifact(output, source, setup, signal),
      ),
    list: (location, signal) =>
      reporting("artifacts can't be listed", signal, () => repositoryObject(setup.repositoryFolder, location).list()),
    remove: (location, signal) =>
      reporting("an artifact can't be deleted", signal, () =>
        repositoryObject(setup.repositoryFolder, location).remove(),
      ),
  };
}

async function reporting<T>(failure: string, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw blame('artifact', failure, signal.aborted ? 'it was stopped' : error);
  }
}

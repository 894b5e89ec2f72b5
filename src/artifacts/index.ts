// Moving artifacts between paths on this machine and where they are kept: the local repository, object stores,
// HTTP servers and git.
//
// Start at `load.ts` and `save.ts`. `buckets/` has a client for each object store, `git/` clones, and `transfer/` is
// what the clients share.
import {
  blame,
  describeLocation,
  type ArtifactLocation,
  type ArtifactStore,
  type RepositoryLocation,
} from '../pod/index.ts';
import type { RemoteObject } from './buckets/remote-object.ts';
import { openRemote } from './remote.ts';
import { repositoryObject } from './repository.ts';
import type { StoreSetup } from './setup.ts';

export type { StoreSetup } from './setup.ts';

export function createArtifactStore(setup: StoreSetup): ArtifactStore {
  const remove: ArtifactStore['remove'] = (location, signal) =>
    reporting(`${describeLocation(location)} can't be deleted`, signal, async () =>
      (await keyed(location, setup)).remove(signal),
    );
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
      reporting(`${describeLocation(location)} can't be listed`, signal, async () =>
        (await keyed(location, setup)).list(signal),
      ),
    remove,
    removeAll: async (locations, signal) => (await import('./remove-all.ts')).removeAll(locations, remove, signal),
  };
}

/** Moves the objects of a local repository out of it and into it, as one file each. */
export function parcelsOf(repositoryFolder: string) {
  return {
    /** Resolves to false when the location holds nothing. */
    pack: async (location: RepositoryLocation, file: string, signal: AbortSignal) =>
      (await import('./parcel.ts')).packParcel(repositoryFolder, location, file, signal),
    unpack: async (file: string, location: RepositoryLocation, signal: AbortSignal) =>
      (await import('./parcel.ts')).unpackParcel(repositoryFolder, file, location, signal),
  };
}

async function keyed(location: ArtifactLocation, setup: StoreSetup): Promise<Pick<RemoteObject, 'list' | 'remove'>> {
  if (location.kind === 'repository') return repositoryObject(setup.repositoryFolder, location);
  if ('key' in location) return openRemote(location, setup);
  throw new Error(`that can't be done with a location of kind ${location.kind}`);
}

async function reporting<T>(failure: string, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw blame('artifact', failure, signal.aborted ? 'it was stopped' : error);
  }
}

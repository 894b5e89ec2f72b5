// An object of a local repository as one file, to be carried to another such repository. It may be a folder.
import { symlinkSync } from 'node:fs';
import { lstat, mkdir } from 'node:fs/promises';
import type { RepositoryLocation } from '../pod/index.ts';
import { repositoryObject, withStaging } from './repository.ts';
import { packTar, unpackTar } from './tar.ts';
import { Unpacking } from './unpacking.ts';

const NAME = 'object';

/** A repository keeps a folder's links wherever they lead. Nothing is written or read through one that leads out. */
class KeepingLinks extends Unpacking {
  override link(name: string, target: string): void {
    symlinkSync(target, this.placeFor(name));
  }
}

export async function packParcel(
  folder: string,
  at: RepositoryLocation,
  file: string,
  signal: AbortSignal,
): Promise<boolean> {
  const source = repositoryObject(folder, at).find();
  // Most objects are compressed already.
  if (source !== undefined) await packTar({ source, name: NAME, level: 0 }, file, signal);
  return source !== undefined;
}

export function unpackParcel(folder: string, file: string, at: RepositoryLocation, signal: AbortSignal): Promise<void> {
  return withStaging(folder, async (staged) => {
    await mkdir(staged);
    const unpacking = new KeepingLinks(staged);
    await unpackTar(file, unpacking, signal);
    if ((await lstat(`${staged}/${NAME}`)).isSymbolicLink()) throw new Error('it is a link, not a file or folder');
    await repositoryObject(folder, at).put(`${staged}/${NAME}`);
  });
}

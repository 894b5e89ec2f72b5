import { stat } from 'node:fs/promises';
import { posix } from 'node:path';
import type { ArtifactOutput } from '../pod/index.ts';
import { openRemote } from './remote.ts';
import { repositoryObject, withStaging } from './repository.ts';
import type { StoreSetup } from './setup.ts';
import { copyTree } from './tree.ts';

export async function saveArtifact(
  output: ArtifactOutput,
  source: string,
  setup: StoreSetup,
  signal: AbortSignal,
): Promise<void> {
  const { to, archive } = output;
  if (to.kind === 'raw' || to.kind === 'git') throw new Error(`a ${to.kind} location can only be read`);
  const stats = await stat(source);
  if (!stats.isFile() && !stats.isDirectory()) throw new Error(`${output.path} is neither a file nor a folder`);

  const deliver = async (path: string): Promise<void> => {
    if (to.kind === 'repository') return repositoryObject(setup.repositoryFolder, to).put(path);
    if (to.kind === 'http') return (await import('./http.ts')).upload(path, to, setup, signal);
    return (await openRemote(to, setup)).upload(path, signal);
  };
  if (to.kind !== 'repository' && archive.kind === 'none') return deliver(source);
  await withStaging(setup.repositoryFolder, async (staged) => {
    await pack(output, source, staged, signal);
    await deliver(staged);
  });
}

async function pack(
  { name, path = '', archive }: ArtifactOutput,
  source: string,
  staged: string,
  signal: AbortSignal,
): Promise<void> {
  // `source` may be where a link led, but the archive is to hold the name that the step used.
  const nameInArchive = posix.basename(posix.resolve('/', path)) || name;
  switch (archive.kind) {
    case 'none':
      return copyTree(source, staged, signal);
    case 'tar':
      return (await import('./tar.ts')).packTar(
        { source, name: nameInArchive, level: archive.compressionLevel },
        staged,
        signal,
      );
    case 'zip':
      return (await import('./zip.ts')).packZip(source, nameInArchive, staged, signal);
  }
}

import { chmod, mkdtemp, readdir, rename, stat, writeFile } from 'node:fs/promises';
import { type Archive, type ArtifactInput } from '../pod/index.ts';
import { moveOver, removeTree } from '../system/index.ts';
import { openRemote } from './remote.ts';
import { repositoryObject } from './repository.ts';
import type { StoreSetup } from './setup.ts';
import { isGzippedTar, unpackTar } from './tar.ts';
import { copyTree, setMode } from './tree.ts';
import { Unpacking } from './unpacking.ts';

type Input = Omit<ArtifactInput, 'to'>;

export async function loadArtifact(
  input: Input,
  destination: string,
  setup: StoreSetup,
  signal: AbortSignal,
): Promise<boolean> {
  const scratch = await mkdtemp(`${destination}.`);
  try {
    const fetched = await fetchArtifact(input, scratch, setup, signal);
    if (fetched === undefined) return false;
    const format = await formatOf(fetched, input.archive);
    if (format !== 'none') await moveOver(await unpack(fetched, format, `${scratch}/unpacked`, signal), destination);
    else if (input.from.kind === 'repository') await copyTree(fetched, destination, signal);
    else await rename(fetched, destination);
    if (input.mode !== undefined) await setMode(destination, input.mode, input.recurseMode ?? false);
    return true;
  } finally {
    await removeTree(scratch);
  }
}

/** A path that holds the artifact as it is stored, if there is one. */
async function fetchArtifact(
  { from }: Input,
  scratch: string,
  setup: StoreSetup,
  signal: AbortSignal,
): Promise<string | undefined> {
  const path = `${scratch}/fetched`;
  switch (from.kind) {
    case 'repository':
      return repositoryObject(setup.repositoryFolder, from).find();
    case 'git':
      await (await import('./git/clone.ts')).cloneRepository(from, { destination: path, home: scratch }, setup, signal);
      return path;
    case 'raw':
      await writeFile(path, from.data);
      break;
    case 'http':
      if (!(await (await import('./http.ts')).download(from, path, setup, signal))) return undefined;
      break;
    default:
      return (await (await openRemote(from, setup)).download(path, signal)) ? path : undefined;
  }
  // Whatever the umask, the step's user must be able to read it.
  await chmod(path, 0o644);
  return path;
}

async function formatOf(path: string, archive: Archive | undefined): Promise<Archive['kind']> {
  if ((await stat(path)).isDirectory()) return 'none';
  return archive?.kind ?? ((await isGzippedTar(path)) ? 'tar' : 'none');
}

/** As in Argo, an archive of one file or folder yields that, and any other a folder of all it holds. */
async function unpack(archive: string, format: 'tar' | 'zip', folder: string, signal: AbortSignal): Promise<string> {
  const unpacking = new Unpacking(folder);
  await (format === 'tar' ? unpackTar : (await import('./zip.ts')).unpackZip)(archive, unpacking, signal);
  unpacking.finish();
  const names = await readdir(folder);
  return names.length === 1 ? `${folder}/${names[0]}` : folder;
}

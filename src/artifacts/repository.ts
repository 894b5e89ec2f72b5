import { existsSync, statSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rm, rmdir, stat } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import type { RepositoryLocation } from '../pod/index.ts';
import { errorCode, moveOver, removeTree, resolveInside } from '../system/index.ts';
import { walk } from './tree.ts';

/** A key in the local repository. As in an object store, it names one file or a folder of them. */
export interface RepositoryObject {
  /** Its path, if anything is there. */
  find(): string | undefined;
  /** Takes a file or folder from `withStaging`. A folder adds to what is under the key. */
  readonly put: (staged: string) => Promise<void>;
  list(): Promise<string[]>;
  remove(): Promise<void>;
}

export function repositoryObject(repositoryFolder: string, location: RepositoryLocation): RepositoryObject {
  const root = bucketFolder(repositoryFolder, location.bucket);
  const names = location.key.split('/').filter((name) => name !== '' && name !== '.');
  if (names.includes('..')) throw new Error(`key "${location.key}" must not have ".." in it`);
  const key = names.join('/');
  const path = resolveInside(root, key);
  const find = (): string | undefined => (existsSync(path) ? path : undefined);
  const refuseWholeBucket = (): void => {
    if (path === root) throw new Error('its key is empty');
  };
  return {
    find,
    async put(staged) {
      refuseWholeBucket();
      await putAt(path, staged);
    },
    async list() {
      const keys: string[] = [];
      if (!find()) return keys;
      for await (const { name, stats } of walk(path, key)) if (!stats.isDirectory()) keys.push(name);
      return keys.sort();
    },
    async remove() {
      refuseWholeBucket();
      if (!find()) return;
      await ((await stat(path)).isDirectory() ? removeTree(path) : rm(path, { force: true }));
      await removeEmptyFolders(dirname(path), root);
    },
  };
}

/** Gives `work` a path, on the repository's file system, at which to put an artifact together. */
export async function withStaging(repositoryFolder: string, work: (path: string) => Promise<void>): Promise<void> {
  await mkdir(`${repositoryFolder}/staging`, { recursive: true, mode: 0o700 });
  await removeAbandoned(`${repositoryFolder}/staging`);
  const folder = await mkdtemp(`${repositoryFolder}/staging/`);
  try {
    await work(`${folder}/artifact`);
  } finally {
    await removeTree(folder);
  }
}

const ABANDONED_AFTER_MS = 24 * 3600 * 1000;
const swept = new Set<string>();

/** An engine that is killed while it saves leaves the artifact behind, however large. */
async function removeAbandoned(staging: string): Promise<void> {
  if (swept.has(staging)) return;
  swept.add(staging);
  for (const name of await readdir(staging)) {
    const stats = statSync(`${staging}/${name}`, { throwIfNoEntry: false });
    if (stats && Date.now() - stats.mtimeMs > ABANDONED_AFTER_MS) await removeTree(`${staging}/${name}`);
  }
}

function bucketFolder(repositoryFolder: string, bucket: string | undefined): string {
  if (!bucket) return join(repositoryFolder, 'default');
  if (posix.basename(bucket) !== bucket || bucket.startsWith('.'))
    throw new Error(`"${bucket}" is not a bucket's name`);
  return join(repositoryFolder, 'buckets', bucket);
}

async function putAt(path: string, staged: string, triesLeft = 3): Promise<void> {
  try {
    await mkdir(dirname(path), { recursive: true });
    await moveOver(staged, path);
  } catch (error) {
    // Deleting a neighbour may take the folder away while it is still empty.
    if (errorCode(error) !== 'ENOENT' || triesLeft === 0) throw error;
    await putAt(path, staged, triesLeft - 1);
  }
}

/** An object store has no empty folders: a key with nothing left under it is not found. */
async function removeEmptyFolders(folder: string, root: string): Promise<void> {
  if (folder === root) return;
  await rmdir(folder).then(
    () => removeEmptyFolders(dirname(folder), root),
    () => undefined,
  );
}

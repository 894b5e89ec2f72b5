import { chmod, cp, lstat, readdir, rename, rm } from 'node:fs/promises';
import { errorCode } from './errors.ts';

const OWNER_ALL = 0o700;

/**
 * Moves a file or folder into place. Folders are merged, anything else is replaced, and no link is followed.
 * Within one file system, a reader sees each file either old or new, never half written.
 */
export async function moveOver(source: string, destination: string): Promise<void> {
  const [moving, existing] = await Promise.all([lstat(source), lstat(destination).catch(() => undefined)]);
  if (!moving.isDirectory()) {
    if (existing?.isDirectory()) throw new Error('it has a file where there is a folder already');
    return move(source, destination);
  }
  // A folder that its owner can't write can't change parents either.
  const isLocked = (moving.mode & OWNER_ALL) !== OWNER_ALL;
  if (isLocked) await chmod(source, moving.mode | OWNER_ALL);
  if (existing?.isDirectory()) return merge(source, destination);
  if (existing) await rm(destination);
  try {
    await move(source, destination);
  } catch (error) {
    // Another writer made the folder meanwhile.
    if (errorCode(error) !== 'ENOTEMPTY' && errorCode(error) !== 'EEXIST') throw error;
    return merge(source, destination);
  }
  if (isLocked) await chmod(destination, moving.mode);
}

async function merge(source: string, destination: string): Promise<void> {
  for (const name of await readdir(source)) await moveOver(`${source}/${name}`, `${destination}/${name}`);
}

async function move(source: string, destination: string): Promise<void> {
  try {
    await rename(source, destination);
  } catch (error) {
    if (errorCode(error) !== 'EXDEV') throw error;
    await rm(destination, { force: true });
    await cp(source, destination, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true });
  }
}

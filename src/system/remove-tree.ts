import { existsSync, lstatSync, readdirSync, rmdirSync, unlinkSync } from 'node:fs';
import { chmod, readdir, rm } from 'node:fs/promises';
import { errorCode } from './errors.ts';
import { openIdRange, runInRange } from './id-range.ts';

/** Most pods leave a handful of files, which go faster than one trip to the thread pool. */
const ENTRIES_REMOVED_IN_LINE = 64;

/** Deletes a folder, if it is there, along with read-only folders inside it. Links are not followed. */
export async function removeTree(folder: string): Promise<void> {
  if (removeSmallTree(folder, { entries: ENTRIES_REMOVED_IN_LINE }, true)) return;
  try {
    await rm(folder, { recursive: true, force: true });
  } catch (error) {
    if (errorCode(error) !== 'EACCES' && errorCode(error) !== 'EPERM') throw error;
    // Steps may have left files to the user's subordinate ids. If that isn't the cause, the next try tells what is.
    const range = await openIdRange();
    if (range) await Promise.allSettled([runInRange(range, 'rm', ['-rf', '--', folder])]);
    await unlockFolders(Buffer.from(folder));
    await rm(folder, { recursive: true, force: true });
  }
}

/** Gives false as soon as the tree turns out to be large or awkward. */
function removeSmallTree(folder: string, budget: { entries: number }, mayBeLink = false): boolean {
  try {
    if (mayBeLink) {
      // Often there is nothing, and an exception costs more than the call.
      const stats = lstatSync(folder, { throwIfNoEntry: false });
      if (!stats?.isDirectory()) return !stats;
    }
    const entries = readdirSync(folder, { withFileTypes: true });
    budget.entries -= entries.length;
    if (budget.entries < 0) return false;
    for (const entry of entries) {
      const path = `${folder}/${entry.name}`;
      if (!entry.isDirectory()) unlinkSync(path);
      else if (!removeSmallTree(path, budget)) return false;
    }
    rmdirSync(folder);
    return true;
  } catch (error) {
    return errorCode(error) === 'ENOENT' && !existsSync(folder);
  }
}

/** Names are bytes here, since a step may have written some that aren't UTF-8. */
async function unlockFolders(folder: Buffer): Promise<void> {
  try {
    await chmod(folder, 0o700);
    for (const entry of await readdir(folder, { withFileTypes: true, encoding: 'buffer' })) {
      if (entry.isDirectory()) await unlockFolders(Buffer.concat([folder, Buffer.from('/'), entry.name]));
    }
  } catch (error) {
    // The deletion that just failed may still be at work on other branches.
    if (errorCode(error) !== 'ENOENT') throw error;
  }
}

// On Linux, what a container writes in a volume belongs to the container's user, who may be root. Owners stay as they
// are wherever a step may come back: git, for one, refuses a repository whose owner has changed.
import { accessSync, constants, type Stats } from 'node:fs';
import { lstat, readdir } from 'node:fs/promises';
import { relative } from 'node:path';
import type { Toolbox } from './toolbox.ts';

/** Root needs no help, and the file sharing of a virtual machine shows every file as the user's own. */
export const meetsOtherOwners = process.platform === 'linux' && process.getuid?.() !== 0;

const UNLOCK = 'exec find "$@" -type d -exec chmod 777 {} + -o -type f ! -perm -444 -exec chmod a+r {} +';
/** The folder's ids are the user's as containers see them, also under a rootless engine. */
const HAND_OVER = 'exec chown -hR "$(stat -c %u:%g /volume)" "$@"';
const PATHS_AT_ONCE = 2000;

type Test = (path: string, stats: Stats) => boolean;

/** Whether the user can't read this entry of another's, or can't empty it. */
export const isInTheWay: Test = (path, stats) => {
  try {
    if (stats.isDirectory()) accessSync(path, constants.R_OK | constants.W_OK | constants.X_OK);
    else if (stats.isFile()) accessSync(path, constants.R_OK);
    // In a sticky folder, only a file's owner may delete it.
    return stats.isDirectory() && (stats.mode & 0o1000) !== 0;
  } catch {
    return true;
  }
};

/** The topmost entries, from `path` down, that belong to another user and pass the test. Links are not followed. */
export async function foreignEntries(path: string, test: Test): Promise<string[]> {
  const stats = await lstat(path).catch(() => undefined);
  if (!stats) return [];
  if (stats.uid !== process.getuid?.() && test(path, stats)) return [path];
  const names = stats.isDirectory() ? await readdir(path).catch(() => []) : [];
  return (await Promise.all(names.map((name) => foreignEntries(`${path}/${name}`, test)))).flat();
}

/** Lets the user read and delete all in a folder of windlass's own, which its private parents keep from other users. */
export function unlock(toolbox: Toolbox, folder: string): Promise<void> {
  return mend(toolbox, folder, isInTheWay, UNLOCK);
}

/** Gives the user what others have made in a folder of the user's since a time. */
export function handOver(toolbox: Toolbox, folder: string, since: number): Promise<void> {
  return mend(toolbox, folder, (_, { birthtimeMs }) => birthtimeMs >= since, HAND_OVER);
}

async function mend(toolbox: Toolbox, folder: string, test: Test, script: string): Promise<void> {
  if (!meetsOtherOwners) return;
  const paths = (await foreignEntries(folder, test)).map((path) => `/volume/${relative(folder, path)}`);
  const mounts = [{ source: folder, target: '/volume', readOnly: false }];
  while (paths.length > 0) {
    await toolbox.run(`the files in ${folder} can't be opened to you`, script, paths.splice(0, PATHS_AT_ONCE), mounts);
  }
}

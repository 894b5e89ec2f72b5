// On Linux, what a container writes in a volume belongs to the container's user, who may be root. It is handed to the
// engine's user only when no step needs it any more: git, for one, refuses a repository whose owner has changed.
import { accessSync, constants, type Stats } from 'node:fs';
import { lstat, readdir } from 'node:fs/promises';
import { relative } from 'node:path';
import type { Toolbox } from './toolbox.ts';

/** Root needs no help, and the file sharing of a virtual machine shows every file as the user's own. */
export const meetsOtherOwners = process.platform === 'linux' && process.getuid?.() !== 0;

/** `/own` is the user's, so its ids are the user's as containers see them, also under a rootless engine. */
const HAND_OVER = 'exec chown -hR "$(stat -c %u:%g /own)" "$@"';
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

/** Makes those entries of `folder` the user's own. `ownFolder` is any that is already. */
export async function reclaim(toolbox: Toolbox, folder: string, test: Test, ownFolder: string): Promise<void> {
  if (!meetsOtherOwners) return;
  const paths = (await foreignEntries(folder, test)).map((path) => `/volume/${relative(folder, path)}`);
  const mounts = [
    { source: folder, target: '/volume', readOnly: false },
    { source: ownFolder, target: '/own', readOnly: true },
  ];
  while (paths.length > 0) {
    await toolbox.run(`the files in ${folder} can't be made yours`, HAND_OVER, paths.splice(0, PATHS_AT_ONCE), mounts);
  }
}

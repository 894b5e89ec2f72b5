import { statSync } from 'node:fs';
import { errorMessage, idRange, requireTool, runInRange } from '../../system/index.ts';

/**
 * Makes the user the owner of what steps left to subordinate ids in the user's own folders. Files that were theirs
 * before `scratch` was made are some other tool's, and stay so.
 */
export async function giveBack(
  folders: Iterable<string>,
  scratch: string,
  warn: (message: string) => void,
): Promise<void> {
  const range = idRange();
  if (!range) return;
  for (const folder of folders) {
    const since = `@${Math.floor(statSync(scratch).birthtimeMs / 1000) - 1}`;
    // The files of the machine's other users look like `nobody`'s from inside, and can't be changed.
    const chown = [requireTool('sh'), '-c', '"$0" -fh 0:0 "$@" || :', requireTool('chown'), '{}', '+'];
    const search = [folder, '-xdev', '-ignore_readdir_race', '!', '-uid', '0', '-newerct', since, '-exec', ...chown];
    await Promise.resolve()
      .then(() => runInRange(range, 'find', search))
      .catch((error: unknown) =>
        warn(`files in ${folder} may still belong to your subordinate ids: ${errorMessage(error)}`),
      );
  }
}

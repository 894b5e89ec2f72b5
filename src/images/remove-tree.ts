import { chmodSync, readdirSync, rmdirSync, unlinkSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { lstatIfThere } from './resolve-links.ts';

const ENTRIES_PER_TURN = 200;
const SLASH = Buffer.from('/');

/**
 * Deletes a file or folder if it is there, even where a step took away its owner's permissions or chose names that
 * aren't UTF-8. Calls are synchronous, which is several times cheaper for the usual small tree; a big one yields.
 */
export async function removeTree(path: string): Promise<void> {
  const stats = lstatIfThere(path);
  if (stats === undefined) return;
  if (!stats.isDirectory()) return unlinkSync(path);

  let removed = 0;
  const removeFolder = async (folder: Buffer): Promise<void> => {
    if (process.getuid?.() !== 0) chmodSync(folder, 0o700);
    for (const entry of readdirSync(folder, { withFileTypes: true, encoding: 'latin1' })) {
      const child = Buffer.concat([folder, SLASH, Buffer.from(entry.name, 'latin1')]);
      if (entry.isDirectory()) await removeFolder(child);
      else unlinkSync(child);
      if (++removed % ENTRIES_PER_TURN === 0) await setImmediate();
    }
    rmdirSync(folder);
  };
  await removeFolder(Buffer.from(path));
}

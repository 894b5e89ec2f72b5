import { closeSync, existsSync, mkdirSync, openSync, renameSync } from 'node:fs';
import { dirname } from 'node:path';
import { removeTree } from '../pod/index.ts';
import { runTool } from './system-tools.ts';

/**
 * Makes sure that `folder` exists and is whole. Of several processes that ask at once, one builds it under another
 * name while the rest wait; if that one is killed, the next starts afresh.
 */
export async function buildOnce(
  folder: string,
  build: (draft: string) => Promise<void>,
  signal?: AbortSignal,
): Promise<void> {
  if (existsSync(folder)) return;
  // Private, since an image may hold set-uid programs.
  mkdirSync(dirname(folder), { recursive: true, mode: 0o700 });
  const draft = `${folder}.draft`;
  const fd = openSync(`${folder}.lock`, 'w');
  try {
    // The lock belongs to the open file, so it outlives `flock` and ends with this process.
    await runTool('flock', ['3'], { fd, signal });
    if (existsSync(folder)) return;
    await removeTree(draft);
    mkdirSync(draft);
    try {
      await build(draft);
      renameSync(draft, folder);
    } catch (error) {
      await removeTree(draft);
      throw error;
    }
  } finally {
    closeSync(fd);
  }
}

import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { removeTree } from '../system/index.ts';
import { lockFile } from './file-lock.ts';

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
  const draft = `${folder}.draft`;
  const lock = await lockFile(`${folder}.lock`, 'exclusive', signal);
  try {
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
    lock.release();
  }
}

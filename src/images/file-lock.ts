import { closeSync, fstatSync, mkdirSync, openSync } from 'node:fs';
import { dirname } from 'node:path';
import { MachineError, runTool } from '../system/index.ts';

export interface FileLock {
  /** The locked file, open for reading and appending. */
  readonly fd: number;
  readonly release: () => void;
}

const TAKEN = 75;

/** Waits for a lock that ends with this process at the latest. Whoever holds it alone may delete its file. */
export async function lockFile(path: string, mode: 'shared' | 'exclusive', signal?: AbortSignal): Promise<FileLock> {
  for (;;) {
    const lock = await flock(path, [`--${mode}`], signal);
    if (lock) return lock;
  }
}

/** Gives nothing if anyone else holds it. */
export async function lockFileIfFree(path: string): Promise<FileLock | undefined> {
  try {
    return await flock(path, ['--nonblock', `--conflict-exit-code=${TAKEN}`]);
  } catch (error) {
    if (error instanceof MachineError && error.cause === TAKEN) return undefined;
    throw error;
  }
}

/** Gives nothing if the file was deleted meanwhile. */
async function flock(path: string, options: readonly string[], signal?: AbortSignal): Promise<FileLock | undefined> {
  // Private, since an image may hold set-uid programs.
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const fd = openSync(path, 'a+');
  let isHeld = false;
  try {
    // The lock belongs to the open file, so it outlives `flock`.
    await runTool('flock', [...options, '3'], { fd, signal });
    isHeld = fstatSync(fd).nlink > 0;
  } finally {
    if (!isHeld) closeSync(fd);
  }
  const release = () => {
    if (isHeld) closeSync(fd);
    isHeld = false;
  };
  return isHeld ? { fd, release } : undefined;
}

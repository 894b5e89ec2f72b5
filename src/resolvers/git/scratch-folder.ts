import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync } from 'node:fs';
import type { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Its input ends when this process does, however that happens. A git that dies with it may get in a last write. */
const CLEANER = 'read -r _; rm -rf -- "$0" || { sleep 1; rm -rf -- "$0"; }';

export interface ScratchFolder {
  readonly path: string;
  remove(): Promise<void>;
}

/** A temporary folder that goes even if this process is killed. It may hold a private repository. */
export function scratchFolder(): ScratchFolder {
  const path = mkdtempSync(join(tmpdir(), 'windlass-git-'));
  const cleaner = spawn('/bin/sh', ['-c', CLEANER, path], { detached: true, stdio: ['pipe', 'ignore', 'ignore'] });
  // Where there is no shell, git's failure says so.
  const ended = Promise.allSettled([once(cleaner, 'exit')]);
  cleaner.unref();
  (cleaner.stdin as Socket | null)?.on('error', () => undefined).unref();
  return {
    path,
    async remove() {
      cleaner.ref();
      cleaner.stdin?.end();
      await ended;
    },
  };
}

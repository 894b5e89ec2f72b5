import { mkdirSync, mkdtempSync, realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { removeTree } from '../../pod/index.ts';
import { isRealRoot } from './machine.ts';

/** Where one sandbox keeps the files that aren't a pod's. */
export class Storage {
  /** Apart for each user, since the owners of unpacked files depend on who unpacked them. */
  readonly cache: string;
  readonly scratch: string;
  #temporary: string | undefined;

  constructor(cacheFolder: string, scratchFolder: string) {
    this.cache = resolve(cacheFolder, `sandbox-${isRealRoot() ? 'root' : process.getuid?.()}`);
    mkdirSync(scratchFolder, { recursive: true });
    this.scratch = realpathSync.native(scratchFolder);
  }

  /** A private folder that lasts until `close`. */
  temporary(): string {
    return (this.#temporary ??= mkdtempSync(join(this.scratch, 'sandbox-')));
  }

  async close(): Promise<void> {
    if (this.#temporary !== undefined) await removeTree(this.#temporary);
    this.#temporary = undefined;
  }
}

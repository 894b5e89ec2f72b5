import { mkdirSync, mkdtempSync, realpathSync, renameSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { idRange, openIdRange, removeTree, requireTool } from '../../system/index.ts';
import { unshareWithRights, isRealRoot } from './machine.ts';
import { exitCodeOf, spawnTied } from './processes.ts';

// Each line has it delete all that is there by then, so it never falls behind.
const SWEEP = 'while read -r _; do set -- discarded-*; [ ! -e "$1" ] || "$0" -rf "$@"; done';
/** Each sweep costs a process, so it takes what several pods have left. A run of one short pod never needs one. */
const SWEEP_DELAY_MS = 30;

/** Where one sandbox keeps the files that aren't a pod's. */
export class Storage {
  readonly #cacheFolder: string;
  readonly scratch: string;
  #temporary: string | undefined;
  #paths = 0;
  #nextSweep: NodeJS.Timeout | undefined;
  #sweeper: ReturnType<typeof startSweeper> | undefined;

  constructor(cacheFolder: string, scratchFolder: string) {
    this.#cacheFolder = cacheFolder;
    mkdirSync(scratchFolder, { recursive: true });
    this.scratch = realpathSync.native(scratchFolder);
  }

  /** Settles which ids steps will have. Nothing is unpacked or started before it. */
  async open(): Promise<void> {
    await openIdRange();
  }

  /** Apart for each user and range of ids, since the owners of unpacked files depend on those. */
  get cache(): string {
    const owner = isRealRoot() ? ['root'] : [process.getuid?.(), idRange()?.name];
    return resolve(this.#cacheFolder, ['sandbox', ...owner].filter((part) => part !== undefined).join('-'));
  }

  /** An unused path in a private folder that lasts until `close`. */
  newPath(kind: string): string {
    return join(this.#folder(), `${kind}-${this.#paths++}`);
  }

  /** Takes a folder away at once, to be deleted with the next that is discarded. */
  async putAside(folder: string): Promise<void> {
    try {
      renameSync(folder, this.newPath('discarded'));
    } catch {
      await removeTree(folder); // It is gone or on another file system, or the disk is full.
    }
  }

  /** Has another process delete it, so that no step waits for the disk. */
  async discard(folder: string): Promise<void> {
    await this.putAside(folder);
    this.#nextSweep ??= setTimeout(() => this.#sweep(), SWEEP_DELAY_MS);
  }

  async close(): Promise<void> {
    clearTimeout(this.#nextSweep);
    this.#sweeper?.sweep();
    await this.#sweeper?.stop();
    if (this.#temporary !== undefined) await removeTree(this.#temporary);
    this.#temporary = this.#sweeper = this.#nextSweep = undefined;
  }

  #sweep(): void {
    this.#nextSweep = undefined;
    try {
      (this.#sweeper ??= startSweeper(this.#folder())).sweep();
    } catch {
      // The machine is short of something. The next sweep tries again, and `close` takes what is left.
    }
  }

  #folder(): string {
    return (this.#temporary ??= mkdtempSync(join(this.scratch, 'sandbox-')));
  }
}

/** Its failures are passed over: `close` meets whatever it left, and reports what can't be deleted. */
function startSweeper(cwd: string) {
  // In a user namespace it may enter the folders that a step or the overlay locked.
  const unlocked = isRealRoot() ? [] : unshareWithRights();
  const command = [...unlocked, requireTool('sh'), '-c', SWEEP, requireTool('rm')];
  const child = spawnTied(command, { cwd, stdio: ['pipe', 'ignore', 'ignore'] });
  const exited = Promise.allSettled([exitCodeOf(child)]);
  child.stdin?.on('error', () => undefined);
  return {
    sweep: () => void child.stdin?.write('\n'),
    stop() {
      child.stdin?.end();
      return exited;
    },
  };
}

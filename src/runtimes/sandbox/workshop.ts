import { SandboxImages, type ImageOptions } from './images.ts';
import { prepareDevFolder } from './dev-folder.ts';
import { InitPool } from './init-pool.ts';
import { readHostMounts } from './machine.ts';
import { Storage } from './storage.ts';

const OPEN = new Map<string, Workshop>();

/**
 * The parts of a sandbox that cost more to set up than a step does to run, and that hold nothing of one run. Runs that
 * name the same folder share them for as long as they overlap; the first one's options apply.
 */
export class Workshop {
  readonly storage: Storage;
  readonly inits: InitPool;
  readonly images: SandboxImages;
  readonly hostMounts = readHostMounts();
  readonly #folder: string;
  #devFolder: Promise<string> | undefined;
  #users = 0;

  static enter(folder: string, options: ImageOptions): Workshop {
    const workshop = OPEN.get(folder) ?? new Workshop(folder, options);
    OPEN.set(folder, workshop);
    workshop.#users++;
    return workshop;
  }

  private constructor(folder: string, options: ImageOptions) {
    this.#folder = folder;
    this.storage = new Storage(options.cacheFolder, folder);
    this.inits = new InitPool(this.storage);
    this.images = new SandboxImages(this.storage, options);
  }

  devFolder(): Promise<string> {
    return (this.#devFolder ??= prepareDevFolder(this.storage.cache).catch((error: unknown) => {
      this.#devFolder = undefined;
      throw error;
    }));
  }

  /** Call once the run's pods are gone. */
  async leave(): Promise<void> {
    if (--this.#users > 0) return;
    OPEN.delete(this.#folder);
    await this.images.stop();
    this.images.release();
    await this.inits.close();
    await this.storage.close();
  }
}

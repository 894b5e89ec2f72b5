import { SandboxImages, type ImageOptions } from './images.ts';
import { prepareDevFolder } from './dev-folder.ts';
import { InitPool } from './init-pool.ts';
import { readHostMounts } from './machine.ts';
import { Storage } from './storage.ts';

/** The parts of a sandbox that cost more to set up than a step does to run, and that hold nothing of one run. */
export class SharedSetup {
  readonly storage: Storage;
  readonly inits: InitPool;
  readonly images: SandboxImages;
  readonly hostMounts = readHostMounts();
  #devFolder: Promise<string> | undefined;

  constructor(folder: string, options: ImageOptions) {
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

  /** Call once all pods are gone. */
  async close(): Promise<void> {
    await this.images.stop();
    this.images.release();
    await this.inits.close();
    await this.storage.close();
  }
}

import { pullImage, unpackOciImage, type PullProgress, type PullSettings } from '../../images/index.ts';
import { isLocalImage, type Image, type PullRequest } from '../../pod/index.ts';
import { idRange } from '../../system/index.ts';
import type { ImageFiles } from './file-view.ts';
import { prepareHostImage } from './host-image.ts';
import { isRealRoot, readHostMounts } from './machine.ts';
import type { Storage } from './storage.ts';

export interface ImageOptions {
  readonly cacheFolder: string;
  readonly pull?: PullSettings;
  readonly onPull?: (progress: PullProgress) => void;
  readonly warn: (message: string) => void;
}

/** The images of one run. Several pods may wait for one, so only `close` ends the work on it. */
export class SandboxImages {
  readonly #storage: Storage;
  readonly #options: ImageOptions;
  readonly #closing = new AbortController();
  readonly #prepared = new Map<string, Promise<Image>>();
  readonly #files = new WeakMap<Image, ImageFiles>();
  /** How to let go of each unpacked image, by its folder. */
  readonly #releases = new Map<string, () => void>();

  constructor(storage: Storage, options: ImageOptions) {
    this.#storage = storage;
    this.#options = options;
  }

  prepare(reference: string, pull: PullRequest = {}): Promise<Image> {
    const isLocal = isLocalImage(reference);
    const key = isLocal ? reference : JSON.stringify([reference, pull.policy, pull.logins, pull.pinned]);
    const known = this.#prepared.get(key);
    if (known) return known;
    const image = this.#load(reference, pull);
    this.#prepared.set(key, image);
    // A retry gets a new try, and with `Always` so does each later pod, since a step may have pushed the image.
    const forget = () => void this.#prepared.delete(key);
    image.then(!isLocal && pull.policy === 'Always' ? forget : undefined, forget);
    return image;
  }

  async filesOf(image: Image): Promise<ImageFiles> {
    return this.#files.get(image) ?? this.filesOf(await this.prepare(image.reference));
  }

  /** Ends the pulls. */
  async stop(): Promise<void> {
    this.#closing.abort();
    await Promise.allSettled(this.#prepared.values());
  }

  /** For when no container is left. */
  release(): void {
    for (const release of this.#releases.values()) release();
  }

  async #load(reference: string, pull: PullRequest): Promise<Image> {
    await this.#storage.open();
    if (reference === 'host') {
      const { files, path } = await prepareHostImage(this.#storage, readHostMounts());
      return this.#register({ reference, entrypoint: [], cmd: [], env: [['PATH', path]] }, files);
    }
    const { signal } = this.#closing;
    const cache = { folder: this.#storage.cache, keepOwners: isRealRoot(), idRange: idRange() };
    const { root, release, digest, entrypoint, cmd, env, workingDir, user } = reference.startsWith('oci:')
      ? { ...(await unpackOciImage(reference, cache, signal)), digest: undefined }
      : await pullImage(reference, cache, { ...this.#options, ...pull, settings: this.#options.pull }, signal);
    this.#releases.get(root)?.();
    this.#releases.set(root, release);
    return this.#register(
      { reference, version: digest, entrypoint, cmd, env, workingDir, user },
      { root, trees: [], writableFolders: [] },
    );
  }

  #register(image: Image, files: ImageFiles): Image {
    this.#files.set(image, files);
    return image;
  }
}

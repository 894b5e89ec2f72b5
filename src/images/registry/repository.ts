import { existsSync } from 'node:fs';
import {
  parseImageReference,
  PlanError,
  qualifiedReference,
  type ImageReference,
  type PullRequest,
} from '../../pod/index.ts';
import { digestOfFile } from '../digest.ts';
import { chooseManifest, parseJson, type Descriptor, type Manifest } from '../manifest.ts';
import { ContentStore } from './content-store.ts';
import { RegistryError } from './errors.ts';
import type { Remote } from './remote.ts';
import type { PullSettings } from './settings.ts';

export interface RepositoryOptions extends PullRequest {
  readonly cacheFolder: string;
  readonly settings?: PullSettings;
  readonly warn?: (message: string) => void;
  /** Awaited before anything is fetched into the store. */
  readonly beforeFetching?: () => Promise<unknown>;
}

export interface Resolved extends Manifest {
  /** What the reference stands for, which may be an index. */
  readonly digest: string;
  /** Makes this what the reference means in the cache. Call it once the needed blobs are there. */
  remember(): void;
}

const MAX_READ_BYTES = 64 * 1024 * 1024;

/** Downloads under way in this process, by path, since images that are pulled together often share layers. */
const downloads = new Map<string, Promise<unknown>>();

/**
 * A reference's manifest and blobs, from the cache where the pull policy allows and otherwise from its registry.
 * Everything it gives has been checked against its digest. What can't be had is a `PlanError`.
 */
export class Repository {
  /** With its registry and version spelt out. */
  readonly reference: string;
  readonly store: ContentStore;
  readonly #image: ImageReference;
  readonly #options: RepositoryOptions;
  /** The manifests and configurations that were read, by digest. */
  readonly #documents = new Map<string, Buffer>();
  #remote: Promise<Remote> | undefined;

  constructor(reference: string, options: RepositoryOptions) {
    const image = parseImageReference(reference);
    if ('problem' in image) throw new PlanError('image', `it is not an image's name: ${image.problem}`);
    if (!URL.canParse(`https://${image.registry}`))
      throw new PlanError('image', `"${image.registry}" is not a host and port`);
    this.#image = { ...image, tag: image.digest === undefined ? (image.tag ?? 'latest') : undefined };
    this.#options = options;
    this.reference = qualifiedReference(this.#image);
    this.store = new ContentStore(options.cacheFolder);
  }

  /** The manifest for this machine, or for `platform`. */
  async resolve(signal: AbortSignal, platform?: string): Promise<Resolved> {
    const { reference, store } = this;
    const known = store.lookUp(reference)?.digest;
    const { pinned } = this.#options;
    const isPinned = pinned !== undefined && store.read(pinned) !== undefined;
    const top = await this.#manifest(isPinned ? pinned : await this.#currentVersion(known, signal), signal);
    const blobs = [top.digest];
    const manifest = await chooseManifest(
      parseJson(top.bytes, 'its manifest'),
      async ({ digest }) => {
        blobs.push(digest);
        return (await this.#manifest(digest, signal)).bytes;
      },
      platform,
    );
    blobs.push(...[manifest.config, ...manifest.layers].map(({ digest }) => digest));
    const { digest } = top;
    const remember = () => {
      const latest = store.lookUp(reference)?.digest;
      if (latest === digest || (isPinned && latest !== undefined)) return store.markUsed(reference);
      // The cache is read without its lock, so a prune may have taken these since.
      for (const [each, bytes] of this.#documents) if (!existsSync(store.pathOf(each))) store.write(each, bytes);
      store.remember({ reference, digest, blobs });
    };
    return { ...manifest, digest, remember };
  }

  /** A blob that is small enough to hold in memory. */
  async read(blob: Descriptor, signal: AbortSignal): Promise<Buffer> {
    if (blob.size > MAX_READ_BYTES) throw new PlanError('image', `${blob.digest} is larger than the limit of 64 MiB`);
    const cached = this.store.read(blob.digest);
    const bytes = cached ?? (await (await this.#connect()).read(blob, signal));
    if (!cached) this.store.write(blob.digest, bytes);
    this.#documents.set(blob.digest, bytes);
    return bytes;
  }

  /** A blob of any size, as a file. Hold the store's lock for as long as it is needed. */
  async file(blob: Descriptor, onBytes: (soFar: number) => void, signal: AbortSignal): Promise<string> {
    const path = this.store.pathOf(blob.digest);
    while (downloads.has(path)) await Promise.allSettled([downloads.get(path)]);
    const fetch = async () => {
      if (existsSync(path) && (await digestOfFile(path, blob.digest, signal)) === blob.digest)
        return onBytes(blob.size);
      await (await this.#connect()).download(blob, this.store, onBytes, signal);
    };
    const fetching = fetch().finally(() => downloads.delete(path));
    downloads.set(path, fetching);
    await fetching;
    return path;
  }

  /** A digest, or the tag if only the registry can say what it means. */
  async #currentVersion(known: string | undefined, signal: AbortSignal): Promise<string> {
    const { digest, tag = '' } = this.#image;
    const { policy, settings, warn } = this.#options;
    if (digest !== undefined || known === undefined) return digest ?? tag;
    if (settings?.offline || !(policy === 'Always' || (policy === undefined && tag === 'latest'))) return known;
    const remote = await this.#connect();
    try {
      if ((await remote.peek(tag, signal)) === known) return known;
      return policy === undefined ? (await this.#manifest(tag, signal)).digest : tag;
    } catch (error) {
      if (!(error instanceof RegistryError) || error.kind === 'final') throw error;
      // A full request has retries. But nobody asked for a fresh image, and a laptop is often off the network.
      if (policy !== undefined) return tag;
      warn?.(`using the cached ${this.reference}, which may be out of date: ${error.message}`);
      return known;
    }
  }

  async #manifest(version: string, signal: AbortSignal): Promise<{ bytes: Buffer; digest: string }> {
    const cached = version.includes(':') ? this.store.read(version) : undefined;
    const found = cached ? { bytes: cached, digest: version } : await (await this.#connect()).manifest(version, signal);
    if (!cached) this.store.write(found.digest, found.bytes);
    this.#documents.set(found.digest, found.bytes);
    return found;
  }

  async #connect(): Promise<Remote> {
    const { settings = {}, policy } = this.#options;
    if (settings.offline) throw new PlanError('image', 'it is not in the cache, and --offline is set');
    if (policy === 'Never') throw new PlanError('image', 'it is not in the cache, and its imagePullPolicy is Never');
    await this.#options.beforeFetching?.();
    return (this.#remote ??= import('./remote.ts').then(
      ({ Remote }) => new Remote(this.#image, settings, this.#options),
    ));
  }
}

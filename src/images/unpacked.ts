// An image's files in the cache: `KEY` is the folder, and `KEY.use` is locked by its users and lists its names.
import { appendFileSync, chmodSync, futimesSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { IdRange } from '../system/index.ts';
import { buildOnce } from './build-once.ts';
import { keyOf } from './digest.ts';
import { lockFile } from './file-lock.ts';
import type { ImageConfig, ImageParts, Layer } from './manifest.ts';
import type { Owners } from './owners.ts';

export interface ImageCache {
  readonly folder: string;
  /** Files get the owners that the layers name. Only root can do that. */
  readonly keepOwners: boolean;
  /** With this, an ordinary user's files get those owners as the range sees them. */
  readonly idRange?: IdRange;
}

export interface UnpackedImage extends ImageConfig {
  /** The image's files. They are shared, and must not be changed. */
  readonly root: string;
  /** Until this is called, nobody deletes them. */
  readonly release: () => void;
}

/** Applies every layer, given a way to get each as a file that has been checked against its digest. */
export type Unpack = (fileOf: (layer: Layer) => Promise<string>, onApplied?: (layer: Layer) => void) => Promise<void>;

export const USE_SUFFIX = '.use';

/** `build` is called only if the files aren't there yet, by one process at a time. */
export async function useUnpacked(
  name: string,
  { config, layers }: ImageParts,
  cache: ImageCache,
  build: (unpack: Unpack) => Promise<void>,
  signal: AbortSignal,
): Promise<UnpackedImage> {
  const root = join(cache.folder, keyOf(layers.map((layer) => layer.digest).join()));
  const { fd, release } = await lockFile(root + USE_SUFFIX, 'shared', signal);
  const unpackInto =
    (draft: string): Unpack =>
    async (fileOf, onApplied) => {
      const [{ applyLayer }, { handOver }] = await Promise.all([import('./layer.ts'), import('./owners.ts')]);
      const owners: Owners = new Map();
      chmodSync(draft, 0o755);
      for (const layer of layers) {
        await applyLayer(layer, await fileOf(layer), { root: draft, keepOwners: cache.keepOwners, owners }, signal);
        onApplied?.(layer);
      }
      if (cache.idRange) await handOver(draft, owners, cache.idRange, signal);
    };
  try {
    await buildOnce(root, (draft) => build(unpackInto(draft)), signal);
    if (!readFileSync(fd, 'utf8').split('\n').includes(name)) appendFileSync(fd, `${name}\n`);
    futimesSync(fd, new Date(), new Date());
    return { ...config, root, release };
  } catch (error) {
    release();
    throw error;
  }
}

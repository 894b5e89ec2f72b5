import { createHash } from 'node:crypto';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { errorMessage, MachineError, PlanError } from '../pod/index.ts';
import { buildOnce } from './build-once.ts';
import { readImage, verifyBlob, type Blob, type ImageConfig } from './oci-layout.ts';

export interface ImageCache {
  readonly folder: string;
  /** Files get the owners that the layers name. Only root can do that. */
  readonly keepOwners: boolean;
}

export interface UnpackedImage extends ImageConfig {
  /** The image's files. They are shared, and must not be changed. */
  readonly root: string;
}

/** Gives the image `oci:FOLDER:TAG` as a folder. The tag may be left out when the layout has only one. */
export async function unpackOciImage(
  reference: string,
  cache: ImageCache,
  signal: AbortSignal,
): Promise<UnpackedImage> {
  const [, folder = '', tag] = /^oci:(.*?)(?::([^:/]+))?$/s.exec(reference) ?? [];
  try {
    const { config, layers } = readImage(folder, tag);
    const key = createHash('sha256').update(layers.map((layer) => layer.digest).join());
    const root = join(cache.folder, key.digest('hex'));
    await buildOnce(root, (draft) => unpack(layers, draft, cache.keepOwners, signal), signal);
    return { ...config, root };
  } catch (cause) {
    signal.throwIfAborted();
    const message = `cannot use image ${reference}: ${errorMessage(cause)}`;
    throw cause instanceof PlanError
      ? new PlanError('image', message, { cause })
      : new MachineError(message, { cause });
  }
}

async function unpack(layers: readonly Blob[], root: string, keepOwners: boolean, signal: AbortSignal): Promise<void> {
  const { applyLayer } = await import('./layer.ts');
  chmodSync(root, 0o755);
  for (const layer of layers) {
    await verifyBlob(layer, signal);
    await applyLayer(layer, root, keepOwners, signal);
  }
}

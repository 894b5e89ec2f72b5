import { PlanError } from '../pod/index.ts';
import { errorMessage, MachineError } from '../system/index.ts';
import { readImage, verifiedFile } from './oci-layout.ts';
import { useUnpacked, type ImageCache, type UnpackedImage } from './unpacked.ts';

/** Gives the image `oci:FOLDER:TAG` as a folder. The tag may be left out when the layout has only one. */
export async function unpackOciImage(
  reference: string,
  cache: ImageCache,
  signal: AbortSignal,
): Promise<UnpackedImage> {
  const [, folder = '', tag] = /^oci:(.*?)(?::([^:/]+))?$/s.exec(reference) ?? [];
  try {
    const parts = await readImage(folder, tag);
    return await useUnpacked(
      reference,
      parts,
      cache,
      (unpack) => unpack((layer) => verifiedFile(folder, layer, signal)),
      signal,
    );
  } catch (cause) {
    signal.throwIfAborted();
    const message = `cannot use image ${reference}: ${errorMessage(cause)}`;
    throw cause instanceof PlanError
      ? new PlanError('image', message, { cause })
      : new MachineError(message, { cause });
  }
}

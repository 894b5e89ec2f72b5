import type { DriverSetup } from './contract.ts';
import { withoutRedundantTag } from './image-reference.ts';
import type { Image } from './runtime.ts';

export interface ChosenImage {
  readonly image: Image;
  /** The user put it in place of the one that the plan names. */
  readonly standsIn: boolean;
}

export type ImageSource = (written: string) => Promise<ChosenImage>;

/** Prepares each of a pod's images once. */
export function podImages({ runtime, mapImage }: DriverSetup, signal: AbortSignal): ImageSource {
  const prepared = new Map<string, Promise<ChosenImage>>();
  const prepare = async (written: string): Promise<ChosenImage> => {
    const mapped = mapImage(written);
    return { image: await runtime.prepareImage(withoutRedundantTag(mapped), signal), standsIn: mapped !== written };
  };
  return (written) => {
    const image = prepared.get(written) ?? prepare(written);
    prepared.set(written, image);
    return image;
  };
}

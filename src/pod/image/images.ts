import type { DriverSetup } from '../contract.ts';
import { withoutRedundantTag } from './image-reference.ts';
import type { PullPolicy } from '../plan.ts';
import { pullSecretLogins } from '../credentials/registry-logins.ts';
import type { Image } from '../runtime.ts';

export interface ChosenImage {
  readonly image: Image;
  /** The user put it in place of the one that the plan names. */
  readonly standsIn: boolean;
}

export type ImageSource = (written: string, policy: PullPolicy | undefined) => Promise<ChosenImage>;

/** Prepares each of a pod's images once. */
export function podImages(
  { runtime, mapImage, config }: DriverSetup,
  pullSecrets: readonly string[],
  signal: AbortSignal,
): ImageSource {
  const prepared = new Map<string, Promise<ChosenImage>>();
  const prepare = async (written: string, policy: PullPolicy | undefined): Promise<ChosenImage> => {
    const mapped = mapImage(written);
    const pull = { policy, ...pullSecretLogins(mapped, pullSecrets, config) };
    const image = await runtime.prepareImage(withoutRedundantTag(mapped), signal, pull);
    return { image, standsIn: mapped !== written };
  };
  return (written, policy) => {
    const key = `${policy} ${written}`;
    const image = prepared.get(key) ?? prepare(written, policy);
    prepared.set(key, image);
    return image;
  };
}

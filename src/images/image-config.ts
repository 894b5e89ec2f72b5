import { imageParts, type ImageConfig } from './manifest.ts';
import { Repository, type RepositoryOptions } from './registry/repository.ts';

/**
 * How an image of a registry wants to be started, and the digest that its reference now stands for. No layer is fetched.
 * With no `architecture`, the first that the image has for Linux speaks for all.
 */
export async function imageConfigOf(
  reference: string,
  architecture: string | undefined,
  options: RepositoryOptions,
  signal: AbortSignal,
): Promise<ImageConfig & { readonly digest: string }> {
  const platform = architecture === undefined ? 'linux' : `linux/${architecture}`;
  const repository = new Repository(reference, options);
  const resolved = await repository.resolve(signal, platform);
  const { config } = await imageParts(resolved, (blob) => repository.read(blob, signal), platform);
  resolved.remember();
  return { ...config, digest: resolved.digest };
}

import { isSecret, readConfig } from '../dialect/index.ts';
import { Report, type Library } from '../manifests/index.ts';
import { Masker } from '../pod/index.ts';

/** Hides the values of every Secret that the user supplied. */
export function maskerOf(library: Library): Masker {
  const secrets = library.resources.filter(isSecret);
  return new Masker(secrets.flatMap((secret) => [...(readConfig(secret, new Report())?.values() ?? [])]));
}

import type { Connect } from '../http/index.ts';
import { configValue, type ConfigSource, type SecretKey } from '../pod/index.ts';

export interface StoreSetup {
  readonly repositoryFolder: string;
  readonly config: ConfigSource;
  /** The runtime's, so that a location may be one of the run's daemons. */
  readonly connect: Connect;
}

export function secretText({ config }: StoreSetup, secret: SecretKey | undefined): string | undefined {
  return secret && configValue(config, secret.from, secret.key)?.toString();
}

/** A key or token, which goes into a header. A Secret made from a file often ends in a newline. */
export function secretToken(setup: StoreSetup, secret: SecretKey | undefined): string | undefined {
  const token = secretText(setup, secret)?.trim();
  if (!secret || !token || /^[ -~]+$/.test(token)) return token;
  throw new Error(`key "${secret.key}" of Secret "${secret.from.name}" must be one line of ASCII`);
}

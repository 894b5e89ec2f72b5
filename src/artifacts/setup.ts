import { configValue, type ConfigSource, type Connect, type SecretKey } from '../pod/index.ts';

export interface StoreSetup {
  readonly repositoryFolder: string;
  readonly config: ConfigSource;
  /** The runtime's, so that a location may be one of the run's daemons. */
  readonly connect: Connect;
}

export function secretText({ config }: StoreSetup, secret: SecretKey | undefined): string | undefined {
  return secret && configValue(config, secret.from, secret.key)?.toString();
}

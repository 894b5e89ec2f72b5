// What commands find among their options, beyond what the engine takes.
import type * as engine from '../engine/options.ts';

export type Pairs = ReadonlyMap<string, string>;
export type OutputFormat = 'json' | 'yaml';

export interface SecretOptions {
  readonly secret?: Pairs;
  readonly secretsFrom?: readonly string[];
}

export interface MachineOptions extends engine.MachineOptions {
  readonly output?: OutputFormat;
  readonly shellOnFailure?: boolean;
}

export function secretSourcesOf({ secretsFrom = [], secret = new Map() }: SecretOptions) {
  return { files: secretsFrom, envFiles: secret };
}

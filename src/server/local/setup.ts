import type { SecretSources } from '../../engine/history/secrets.ts';
import type { MachineSettings } from '../../engine/index.ts';
import type { StartRequest } from '../../engine/options.ts';
import type { Resource } from '../../manifests/index.ts';

/** What the operator gave the server. */
export interface LocalSetup {
  readonly settings: MachineSettings;
  /** How submitted files are read, and their remote definitions fetched. */
  readonly request: StartRequest;
  /** Definitions to store, and the Secrets, ConfigMaps and such that runs may use. */
  readonly resources: readonly Resource[];
  /** Where those Secrets were read. */
  readonly secrets: SecretSources;
  readonly log: Log;
}

/** The part of pino that is used. */
export type Log = Readonly<Record<'info' | 'warn' | 'error', (fields: object, message: string) => void>>;

import type { Logger } from 'pino';
import type { Fence } from '../http/index.ts';
import type { PullSettings } from '../images/index.ts';
import type { KubeClient } from '../kubernetes/index.ts';
import type { Metrics } from './monitoring/metrics.ts';

export interface ControllerSettings {
  /** Empty for all. */
  readonly namespaces: readonly string[];
  /** Holds the Lease and the resolvers' ConfigMaps. */
  readonly systemNamespace: string;
  readonly instanceId?: string;
  /** Of windlass itself, for what it adds to pods. */
  readonly image: string;
  readonly gitImage: string;
  /** How many pods one run may have at once. */
  readonly jobs: number;
  readonly registries: PullSettings;
  /** Where a run may not make the controller connect. */
  readonly fence: Fence;
  readonly scratchFolder: string;
}

/** One spell as the leader. */
export interface Term {
  /** It refuses every request once the term is over. */
  readonly client: KubeClient;
  /** Aborted when the term is over. */
  readonly signal: AbortSignal;
  readonly settings: ControllerSettings;
  readonly log: Logger;
  readonly metrics: Metrics;
}

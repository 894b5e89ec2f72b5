import type { PullSettings } from '../images/index.ts';

export interface ResolverSettings extends PullSettings {
  readonly cacheFolder: string;
  /** Fetch even what no run needs, so that it can be checked. */
  readonly fetch?: boolean;
  /** `PATTERN=PATH`; the first that matches is used. */
  readonly standIns?: readonly string[];
  readonly artifactHub?: string;
  readonly tektonHub?: string;
  /** Wraps each use of the network, and supplies the signal that gives up on it. */
  readonly whileFetching?: <T>(address: string, work: (signal: AbortSignal) => Promise<T>) => Promise<T>;
}

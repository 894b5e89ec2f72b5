import type { PullProgress } from '../../images/index.ts';
import type { Clock, World } from '../../kernel/index.ts';
import type { LogLines, PodDriver } from '../../pod/index.ts';
import type { Store } from '../../store/index.ts';
import type { ClaimedRun } from '../claims.ts';

/** Where one run's pods run, and what else of the world the run can reach from there. */
export interface Site {
  readonly driver: PodDriver;
  readonly world: Omit<World, 'memo'>;
  /** Left out, it is the system's. */
  readonly clock?: Clock;
  /** Ends whatever the site still holds, whether the run has finished or halted. */
  close(): Promise<void>;
}

export interface SiteRequest {
  readonly store: Store;
  readonly run: ClaimedRun;
  /** Cuts a stream into lines, with the run's Secrets hidden. */
  readonly logLines: () => LogLines;
  readonly warn: (message: string) => void;
  readonly onPull: (progress: PullProgress) => void;
}

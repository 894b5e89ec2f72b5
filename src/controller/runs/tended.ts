import type { RunLocks } from '../../engine/lock-table.ts';
import type { ControlledKind } from '../kinds/kind.ts';
import type { Requests } from './requests.ts';

/** What lasts from one turn at a run to the next. */
export interface Tended {
  readonly kind: ControlledKind;
  readonly requests: Requests;
  readonly locks: RunLocks;
  /** What the run turned out to need when it was last under way. */
  readonly wanted: Set<string>;
  /** Aborted when the run is gone or the term is over. */
  readonly signal: AbortSignal;
  /** Aborted then too, and also when the run's deletion is asked for. */
  readonly leaving: AbortSignal;
  /** Reads the journal when its turn comes, and tells the table once the run's locks are restored. */
  reading<T>(work: () => Promise<T>): Promise<T>;
}

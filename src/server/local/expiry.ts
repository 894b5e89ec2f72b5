import type { Store } from '../../store/index.ts';
import { errorMessage, pause } from '../../system/index.ts';
import { logFieldsOf } from './driven-runs.ts';
import type { LocalRuns } from './runs.ts';
import type { Log } from './setup.ts';

const PERIOD_MS = 500;

/** Deletes runs as their times to live run out. Gives how to stop. */
export function expireRuns(store: Store, runs: Pick<LocalRuns, 'delete'>, log: Log): () => Promise<void> {
  const stop = new AbortController();
  const sweep = async () => {
    for (const run of store.runs.expired(Date.now())) {
      if (stop.signal.aborted) return;
      // It may have been retried while those before it were deleted.
      if ((store.runs.expiryOf(run) ?? Infinity) > Date.now()) continue;
      await runs.delete(run, { force: true }).catch((error: unknown) => {
        // Tried only once, or the log would fill with it.
        store.runs.keepForEver(run);
        if (store.listing.withId(run.id))
          log.error({ ...logFieldsOf(run), reason: errorMessage(error) }, "expired run can't be deleted");
      });
    }
  };
  const sweeping = (async () => {
    for (; !stop.signal.aborted; await pause(PERIOD_MS, stop.signal))
      await sweep().catch((error: unknown) =>
        log.error({ reason: errorMessage(error) }, "expired runs can't be found"),
      );
  })();
  return () => {
    stop.abort();
    return sweeping;
  };
}

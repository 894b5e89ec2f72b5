import { didYouMean } from '../../manifests/index.ts';
import { Store, type StoredRun } from '../../store/index.ts';
import { UsageError } from '../errors.ts';

const NAMES_SUGGESTED = 200;

export function findRun(store: Store, reference: string): StoredRun {
  const live = store.runs.unfinishedNamed(reference).filter(({ uid }) => store.isLive(uid));
  if (live.length > 1) {
    const ids = live.map(({ uid }) => uid.slice(0, 8)).join(', ');
    throw new UsageError(`${live.length} running runs are named "${reference}"; give one's id, oldest first: ${ids}`);
  }
  const run = store.runs.find(reference);
  if (run) return run;
  const names = store.runs.newest(NAMES_SUGGESTED).map(({ name }) => name);
  if (names.length === 0) throw new UsageError(`there are no runs in ${store.home}`);
  const started = reference && names.find((name) => name.startsWith(reference));
  const hint = started ? `did you mean "${started}"?` : (didYouMean(reference, names) ?? '"windlass list" shows them');
  throw new UsageError(`no run is named "${reference}"; ${hint}`);
}

/** As `findRun`, for a command that runs steps: `@latest` must not come to mean an older run behind the user's back. */
export function findRunToRepeat(store: Store, reference: string): StoredRun {
  const run = findRun(store, reference);
  if (reference === '@latest' && !store.runs.wasStartedLast(run))
    throw new UsageError(
      `the latest run has been deleted, perhaps by its time to live; to use the newest that is left, name it: ${run.name}`,
    );
  if (store.isLive(run.uid)) throw new UsageError(`${run.name} is still running, or has a shell open`);
  return run;
}

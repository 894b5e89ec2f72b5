import { discardedWithRun } from '../../dialect/index.ts';
import type { History } from '../../kernel/index.ts';
import { didYouMean, printable, type JsonObject } from '../../manifests/index.ts';
import { homeFolder, Store, type StoredRun } from '../../store/index.ts';
import { errorMessage, MachineError, removeTree } from '../../system/index.ts';
import { artifactsOf } from './artifacts.ts';
import { DIALECTS } from '../dialects.ts';
import { UsageError } from '../errors.ts';
import type { SecretSources } from './launch.ts';
import { removeSiteRemains } from '../sites/index.ts';

const NAMES_SUGGESTED = 200;
const EXPIRY_LIMIT_MS = 30_000;

/** Opens the store for the length of `use`, first deleting the runs whose time to live is over. */
export async function withStore<T>(use: (store: Store) => Promise<T> | T, home = homeFolder()): Promise<T> {
  const store = new Store(home);
  try {
    for (const run of store.runs.expired(Date.now())) await expire(store, run);
    return await use(store);
  } finally {
    store.close();
  }
}

/** Whatever goes wrong, the run is tried only once, or every later command would stumble on it too. */
async function expire(store: Store, run: StoredRun): Promise<void> {
  const warn = (what: string) => process.stderr.write(`${printable(`${run.name} expired ${what}`)}\n`);
  try {
    const { left = [] } =
      (await deleteRun(store, run, { force: true, signal: AbortSignal.timeout(EXPIRY_LIMIT_MS) })) ?? {};
    for (const why of left) warn(`and was deleted, but ${why}`);
  } catch (error) {
    store.runs.keepForEver(run);
    warn(`but can't be deleted: ${errorMessage(error)}`);
  }
}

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

/** Removes the containers that outlived a run's engine. Does nothing if an engine is working on the run. */
export async function endRemains(store: Store, run: StoredRun): Promise<void> {
  const release = store.claim(run.uid);
  if (release) await removeSiteRemains(store, run, { keepsClaims: true }).finally(release);
}

interface DeleteOptions {
  readonly secrets?: SecretSources;
  readonly force?: boolean;
  readonly signal?: AbortSignal;
}

interface Deletion {
  readonly deleted: boolean;
  /** Why each artifact that should have gone with the run is still there. */
  readonly left: readonly string[];
}

/**
 * A run whose artifacts can't all be deleted stays, unless `force`, since only its history says where they are.
 * Gives undefined, deleting nothing, if an engine is working on the run.
 */
export async function deleteRun(
  store: Store,
  run: StoredRun,
  { secrets, force, signal = new AbortController().signal }: DeleteOptions = {},
): Promise<Deletion | undefined> {
  const release = store.claim(run.uid);
  if (!release) return undefined;
  try {
    const unlessForced = (error: unknown) => {
      if (force && error instanceof MachineError) return [error.message];
      throw error;
    };
    const left = [
      ...(await removeSiteRemains(store, run, { keepsClaims: false }).then(() => [], unlessForced)),
      ...(await deleteArtifacts(store, run, secrets, signal).catch(unlessForced)),
    ];
    if (left.length > 0 && !force) return { deleted: false, left };
    // Files go first, so that a kill half way leaves a run that can be deleted again.
    await removeTree(store.pathsOf(run.uid).kept);
    await removeTree(store.pathsOf(run.uid).folder);
    store.runs.remove(run);
    return { deleted: true, left };
  } finally {
    release();
  }
}

async function deleteArtifacts(
  store: Store,
  run: StoredRun,
  secrets: SecretSources | undefined,
  signal: AbortSignal,
): Promise<string[]> {
  const doomed = discardedWithRun(store.historyOf(run));
  const artifacts = await artifactsOf(store, run, doomed, secrets);
  return [...(await artifacts.removeAll(doomed, signal)).values()];
}

/** The run as upstream's resource. */
export async function resourceOf(run: StoredRun, history: History): Promise<JsonObject> {
  const dialect = await DIALECTS.get(run.dialect)?.();
  if (!dialect) throw new MachineError(`${run.name} is a run of ${run.dialect}, which this windlass doesn't know`);
  return dialect.status(run, history);
}

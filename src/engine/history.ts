import { createArtifactStore } from '../artifacts/index.ts';
import { discardedWithRun } from '../dialect/index.ts';
import type { History } from '../kernel/index.ts';
import { didYouMean, type JsonObject } from '../manifests/index.ts';
import { MachineError, removeTree, type ArtifactStore } from '../pod/index.ts';
import { homeFolder, Store, type StoredRun } from '../store/index.ts';
import { DIALECTS } from './dialects.ts';
import { UsageError } from './errors.ts';

const NAMES_SUGGESTED = 200;

/** Opens the store for the length of `use`, first deleting the runs whose time to live is over. */
export async function withStore<T>(use: (store: Store) => Promise<T> | T, home = homeFolder()): Promise<T> {
  const store = new Store(home);
  try {
    for (const run of store.runs.expired(Date.now())) await deleteRun(store, run);
    return await use(store);
  } finally {
    store.close();
  }
}

export function findRun(store: Store, reference: string): StoredRun {
  const run = store.runs.find(reference);
  if (run) return run;
  const names = store.runs.newest(NAMES_SUGGESTED).map(({ name }) => name);
  if (names.length === 0) throw new UsageError(`there are no runs in ${store.home}`);
  const started = names.find((name) => name.startsWith(reference));
  const hint = started ? `did you mean "${started}"?` : (didYouMean(reference, names) ?? '"windlass list" shows them');
  throw new UsageError(`no run is named "${reference}"; ${hint}`);
}

/** Gives false, deleting nothing, if an engine is working on the run. */
export async function deleteRun(store: Store, run: StoredRun): Promise<boolean> {
  const release = store.claim(run.uid);
  if (!release) return false;
  try {
    const local = discardedWithRun(store.historyOf(run)).filter(({ kind }) => kind === 'repository');
    for (const location of local) await localArtifacts(store).remove(location, new AbortController().signal);
    // Files go first, so that a kill half way leaves a run that can be deleted again.
    await removeTree(store.pathsOf(run.uid).folder);
    store.runs.remove(run);
    return true;
  } finally {
    release();
  }
}

/** The run as upstream's resource. */
export async function resourceOf(run: StoredRun, history: History): Promise<JsonObject> {
  const dialect = await DIALECTS.get(run.dialect)?.();
  if (!dialect) throw new MachineError(`${run.name} is a run of ${run.dialect}, which this windlass doesn't know`);
  return dialect.status(run, history);
}

/** The home folder's own repository, for use outside a run. */
export function localArtifacts(store: Store): ArtifactStore {
  return createArtifactStore({
    repositoryFolder: store.artifactsFolder,
    config: () => undefined,
    connect: () => Promise.reject(new Error('only a run has a network')),
  });
}

import { discardedWithRun } from '../../dialect/index.ts';
import { Store, type StoredRun } from '../../store/index.ts';
import { MachineError, removeTree } from '../../system/index.ts';
import { removeSiteRemains } from '../sites/index.ts';
import { artifactsOf } from './artifacts.ts';
import type { SecretSources } from './secrets.ts';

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

// What goes when a run has finished. A kill can come between its end and this, so others make up for it.
import { existsSync } from 'node:fs';
import { removeRemains } from '../runtimes/index.ts';
import type { Store, StoredRun } from '../store/index.ts';
import { MachineError, removeTree } from '../system/index.ts';
import { trimKept } from './kept.ts';

/** The caller holds the run's lock. What a failed run left in its volumes stays until the run is deleted. */
export async function tidyUp(store: Store, run: StoredRun, hasSucceeded: boolean): Promise<void> {
  const { work, claims, kept } = store.pathsOf(run.uid);
  await removeTree(work);
  if (hasSucceeded) await Promise.all([claims, kept].map(removeTree));
  else await trimKept(store, run);
}

/** Does nothing unless the run has finished, and its engine was killed before it had tidied up. */
export async function tidyAfterKill(store: Store, run: StoredRun, warn: (message: string) => void): Promise<void> {
  const { work } = store.pathsOf(run.uid);
  const release = existsSync(work) && store.claim(run.uid);
  if (!release) return;
  try {
    // Asked under the lock, since a retry may have come between.
    const phase = store.listing.withId(run.id)?.phase;
    if (!phase) return;
    await removeRemains(work);
    await tidyUp(store, run, phase === 'succeeded');
  } catch (error) {
    if (!(error instanceof MachineError)) throw error;
    warn(`what ${run.name} left in ${work} stays: ${error.message}`);
  } finally {
    release();
  }
}

import { parseDuration } from '../../dialect/index.ts';
import { deleteRun, settingsOf, tidyAfterKill, UsageError, withStore } from '../../engine/index.ts';
import { pruneImages } from '../../images/index.ts';
import { pruneDefinitions } from '../../resolvers/index.ts';
import { cacheFolder, type Store } from '../../store/index.ts';
import { counted } from '../../text/index.ts';
import { EXIT } from '../exit-status.ts';
import { print, tell } from '../terminal/write.ts';

interface PruneOptions {
  readonly olderThan: string;
  readonly dryRun?: boolean;
}

export async function prune({ olderThan, dryRun = false }: PruneOptions): Promise<number> {
  const before = Date.now() - ageMsOf(olderThan);
  const announce = (what: string) => print(`${what} ${dryRun ? 'would be deleted' : 'deleted'}`);
  const runs = await withStore((store) => pruneRuns(store, before, dryRun, announce));
  if (runs.offline)
    tell(`Images are kept, since the unfinished run ${runs.offline.name} is offline and couldn't pull them again`);
  const images = await pruneImages(cacheFolder(), { unusedSince: runs.offline ? 0 : before, dryRun });
  const definitions = await pruneDefinitions(cacheFolder(), { unusedSince: before, dryRun });
  if (definitions > 0) announce(counted(definitions, 'cached remote definition'));
  for (const { names } of images.removed) announce(`image ${names.join(', ') || 'with no name'}`);
  for (const { names } of images.inUse) tell(`image ${names.join(', ')} is in use, and kept`);

  const size = `${(images.freedBytes / 1e6).toFixed(1)} MB`;
  const tally = `${counted(runs.deleted, 'run')} and ${counted(images.removed.length, 'image')} (${size})`;
  tell(`${dryRun ? 'Would free' : 'Freed'} ${tally}`);
  return runs.stuck > 0 ? EXIT.failed : EXIT.succeeded;
}

/** Unfinished runs stay, since they can still be resumed. */
async function pruneRuns(store: Store, before: number, dryRun: boolean, announce: (what: string) => void) {
  const tally = { deleted: 0, stuck: 0 };
  for (const run of store.runs.finishedBefore(before)) {
    const outcome = dryRun ? { deleted: true, left: [] } : await deleteRun(store, run);
    if (outcome?.deleted) {
      tally.deleted++;
      announce(`run ${run.name} (${run.uid.slice(0, 8)})`);
    } else if (outcome) {
      tally.stuck++;
      tell(`run ${run.name} is kept: ${outcome.left.join('; ')}`);
    }
  }
  if (!dryRun) {
    for (const run of store.runs.finishedBefore(Date.now())) await tidyAfterKill(store, run, tell);
    await store.sweep();
  }
  const offline = store.runs.newest().find((run) => run.phase === null && settingsOf(store.runs.inputOf(run)).offline);
  return { ...tally, offline };
}

function ageMsOf(written: string): number {
  const [, days = '0', rest] = /^(?:(\d+)d)?(.*)$/s.exec(written) ?? [];
  const restMs = rest === '' && written !== '' ? 0 : parseDuration(rest ?? '');
  if (restMs === undefined || restMs < 0)
    throw new UsageError(`--older-than takes an age such as 12h or 7d, not "${written}"`);
  return Number(days) * 86_400_000 + restMs;
}

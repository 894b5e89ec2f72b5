import { parseDuration } from '../../dialect/index.ts';
import { deleteRun, UsageError, withStore } from '../../engine/index.ts';
import { pruneImages } from '../../images/index.ts';
import { printable } from '../../manifests/index.ts';
import { pruneDefinitions } from '../../resolvers/index.ts';
import { cacheFolder, type Store } from '../../store/index.ts';
import { EXIT } from '../exit-status.ts';
import { counted } from '../terminal/diagnostics.ts';

interface PruneOptions {
  readonly olderThan: string;
  readonly dryRun?: boolean;
}

export async function prune({ olderThan, dryRun = false }: PruneOptions): Promise<number> {
  const before = Date.now() - ageMsOf(olderThan);
  const tell = (what: string) =>
    process.stdout.write(`${printable(what)} ${dryRun ? 'would be deleted' : 'deleted'}\n`);
  const runs = await withStore((store) => pruneRuns(store, before, dryRun, tell));
  const images = await pruneImages(cacheFolder(), { unusedSince: before, dryRun });
  const definitions = await pruneDefinitions(cacheFolder(), { unusedSince: before, dryRun });
  if (definitions > 0) tell(counted(definitions, 'cached remote definition'));
  for (const { names } of images.removed) tell(`image ${names.join(', ') || 'with no name'}`);
  for (const { names } of images.inUse)
    process.stderr.write(`image ${printable(names.join(', '))} is in use, and kept\n`);

  const size = `${(images.freedBytes / 1e6).toFixed(1)} MB`;
  const tally = `${counted(runs.deleted, 'run')} and ${counted(images.removed.length, 'image')} (${size})`;
  process.stderr.write(`${dryRun ? 'Would free' : 'Freed'} ${tally} older than ${printable(olderThan)}\n`);
  return runs.stuck > 0 ? EXIT.failed : EXIT.succeeded;
}

/** Unfinished runs stay, since they can still be resumed. */
async function pruneRuns(store: Store, before: number, dryRun: boolean, tell: (what: string) => void) {
  const tally = { deleted: 0, stuck: 0 };
  for (const run of store.runs.finishedBefore(before)) {
    const outcome = dryRun ? { deleted: true, left: [] } : await deleteRun(store, run);
    if (outcome?.deleted) {
      tally.deleted++;
      tell(`run ${run.name}`);
    } else if (outcome) {
      tally.stuck++;
      process.stderr.write(`run ${run.name} is kept: ${printable(outcome.left.join('; '))}\n`);
    }
  }
  if (!dryRun) await store.sweep();
  return tally;
}

function ageMsOf(written: string): number {
  const [, days = '0', rest] = /^(?:(\d+)d)?(.*)$/s.exec(written) ?? [];
  const restMs = rest === '' && written !== '' ? 0 : parseDuration(rest ?? '');
  if (restMs === undefined || restMs < 0)
    throw new UsageError(`--older-than takes an age such as 12h or 7d, not "${written}"`);
  return Number(days) * 86_400_000 + restMs;
}

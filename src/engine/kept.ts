// Bounds the disk that the files of failed pods take, over all the runs in a home folder.
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { keptFolder, type Store, type StoredRun } from '../store/index.ts';
import { idRange, removeTree, requireTool, runInRange, runTool, unlessMissing } from '../system/index.ts';

const MOST_PODS = 50;
const DEFAULT_MIB = 2048;

/** Zero keeps nothing. */
export function keptLimitMiB(): number {
  const { WINDLASS_KEEP_MIB: written = '' } = process.env;
  return /^\d+$/.test(written) ? Number(written) : DEFAULT_MIB;
}

/** Call when a run has ended. The newest pods stay, and those of runs that another process is working on. */
export async function trimKept(store: Store, run: StoredRun): Promise<void> {
  const own = store.pathsOf(run.uid).kept;
  if (!existsSync(own)) return;
  for (const name of readdirSync(own)) await measure(join(own, name));
  const pods = entriesOf(keptFolder(store.home))
    .filter((uid) => uid === run.uid || !store.isLive(uid))
    .map((uid) => store.pathsOf(uid).kept)
    .flatMap((folder) => entriesOf(folder).flatMap((name) => weighed(join(folder, name))));
  let [count, leftKiB] = [0, keptLimitMiB() * 1024];
  for (const { folder, sizeKiB } of pods.sort((a, b) => b.at - a.at)) {
    if (count < MOST_PODS && sizeKiB <= leftKiB) {
      [count, leftKiB] = [count + 1, leftKiB - sizeKiB];
      continue;
    }
    await removeTree(folder);
    if (entriesOf(dirname(folder)).length === 0) await removeTree(dirname(folder));
  }
}

/** What can't be measured is not kept. */
async function measure(folder: string): Promise<void> {
  if (existsSync(`${folder}/size`)) return;
  const sizeKiB = await diskUsageKiB(folder).catch(() => undefined);
  if (sizeKiB === undefined) await removeTree(folder);
  else writeFileSync(`${folder}/size`, String(sizeKiB));
}

async function diskUsageKiB(folder: string): Promise<number> {
  // It fails over a folder that it may not enter, such as an overlay's own, and still gives the sum of the rest.
  const script = ['-c', '"$0" -sk "$1" 2>/dev/null || :', requireTool('du'), folder];
  const range = idRange();
  const size = Number.parseInt(await (range ? runInRange(range, 'sh', script) : runTool('sh', script)));
  if (Number.isNaN(size)) throw new Error(`${folder} can't be measured`);
  return size;
}

// Another process may be deleting these.

function entriesOf(folder: string): string[] {
  return unlessMissing(() => readdirSync(folder)) ?? [];
}

function weighed(folder: string) {
  const file = `${folder}/size`;
  return (
    unlessMissing(() => [{ folder, sizeKiB: Number(readFileSync(file, 'utf8')), at: statSync(file).mtimeMs }]) ?? []
  );
}

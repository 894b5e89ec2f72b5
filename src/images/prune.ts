// Seeing and freeing what this user has in the cache, while others may be running steps or pulling.
import { existsSync, lstatSync, readdirSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { findTool, removeTree } from '../system/index.ts';
import { lockFileIfFree } from './file-lock.ts';
import { ContentStore, type UsedRecord } from './registry/content-store.ts';
import { USE_SUFFIX } from './unpacked.ts';

export interface CachedImage {
  /** The references that it was used by. An unpacking that was cut short has none. */
  readonly names: readonly string[];
  readonly lastUsedAt: number;
  /** Of its unpacked files. Downloads are shared between images, and counted apart. */
  readonly bytes: number;
}

export interface Pruned {
  readonly removed: readonly CachedImage[];
  /** Old enough, but a run is using them. */
  readonly inUse: readonly CachedImage[];
  /** Unpacked files and downloads together. */
  readonly freedBytes: number;
}

/** Most recently used first. */
export function listCachedImages(cacheFolder: string): CachedImage[] {
  const unpacked = rootsIn(cacheFolder).flatMap((root) => describe(root) ?? []);
  const names = new Set(unpacked.flatMap((image) => image.names));
  const others = new ContentStore(cacheFolder).names().filter(({ reference }) => !names.has(reference));
  return [...unpacked, ...others.map(asImage)].sort((a, b) => b.lastUsedAt - a.lastUsedAt);
}

/** Removes the images last used before `unusedSince`, and then the downloads that nothing needs. */
export async function pruneImages(
  cacheFolder: string,
  { unusedSince, dryRun = false }: { readonly unusedSince: number; readonly dryRun?: boolean },
): Promise<Pruned> {
  const removed: CachedImage[] = [];
  const inUse: CachedImage[] = [];
  const keptNames = new Set<string>();
  for (const root of rootsIn(cacheFolder)) {
    const usedAt = () => statSync(root + USE_SUFFIX, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
    const isOld = () => usedAt() < unusedSince;
    const lock = isOld() ? await lockFileIfFree(root + USE_SUFFIX) : undefined;
    try {
      const image = isOld() ? describe(root) : undefined;
      if (image && lock && !dryRun) await removeUnpacked(root);
      if (image) (lock ? removed : inUse).push(image);
      if (!image || !lock) for (const name of namesOf(root)) keptNames.add(name);
    } finally {
      lock?.release();
    }
  }
  const isStale = ({ reference, lastUsedAt }: UsedRecord) => lastUsedAt < unusedSince && !keptNames.has(reference);
  const { forgotten, bytes } = await pruneStore(new ContentStore(cacheFolder), isStale, dryRun);
  const told = new Set(removed.flatMap((image) => image.names));
  removed.push(...forgotten.filter(({ reference }) => !told.has(reference)).map(asImage));
  return { removed, inUse, freedBytes: removed.reduce((sum, image) => sum + image.bytes, bytes) };
}

async function pruneStore(store: ContentStore, isStale: (record: UsedRecord) => boolean, dryRun: boolean) {
  // A first pull may be just about to make it.
  if (!existsSync(store.folder)) return { forgotten: [], bytes: 0 };
  // Only the sandbox needs blobs to stay put, and it doesn't run without `flock`.
  const needsLock = findTool('flock') !== undefined;
  const lock = needsLock ? await lockFileIfFree(store.lockPath) : undefined;
  try {
    const records = store.names();
    const forgotten = records.filter(isStale);
    const waste = needsLock && !lock ? [] : store.filesBeyond(records.filter((record) => !isStale(record)));
    if (!dryRun) {
      for (const { reference } of forgotten) store.forget(reference);
      for (const { path } of waste) rmSync(path, { force: true });
    }
    return { forgotten, bytes: waste.reduce((sum, { stats }) => sum + stats.size, 0) };
  } finally {
    lock?.release();
  }
}

/** It becomes a draft first, so that a kill never leaves half an image under the name of a whole one. */
async function removeUnpacked(root: string): Promise<void> {
  await removeTree(`${root}.draft`);
  if (existsSync(root)) renameSync(root, `${root}.draft`);
  await removeTree(`${root}.draft`);
  for (const suffix of ['.lock', USE_SUFFIX]) rmSync(root + suffix, { force: true });
}

function rootsIn(cacheFolder: string): string[] {
  const uid = process.getuid?.();
  return (existsSync(cacheFolder) ? readdirSync(cacheFolder) : [])
    .map((name) => join(cacheFolder, name))
    .filter((folder) => /\/sandbox-[^/]+$/.test(folder) && lstatSync(folder).uid === uid)
    .flatMap((folder) =>
      readdirSync(folder)
        .filter((name) => name.endsWith(USE_SUFFIX))
        .map((name) => join(folder, name.slice(0, -USE_SUFFIX.length))),
    );
}

function describe(root: string): CachedImage | undefined {
  const lastUsedAt = statSync(root + USE_SUFFIX, { throwIfNoEntry: false })?.mtimeMs;
  if (lastUsedAt === undefined) return undefined;
  return { names: namesOf(root), lastUsedAt, bytes: bytesUnder(root) + bytesUnder(`${root}.draft`) };
}

function namesOf(root: string): string[] {
  const path = root + USE_SUFFIX;
  return existsSync(path) ? [...new Set(readFileSync(path, 'utf8').match(/.+/g))] : [];
}

function asImage({ reference, lastUsedAt }: UsedRecord): CachedImage {
  return { names: [reference], lastUsedAt, bytes: 0 };
}

function bytesUnder(path: string): number {
  try {
    const stats = lstatSync(path);
    if (!stats.isDirectory()) return Math.round(stats.size / stats.nlink);
    return readdirSync(path).reduce((sum, name) => sum + bytesUnder(`${path}/${name}`), 0);
  } catch {
    return 0; // It has just gone, or is closed to all but a subordinate id.
  }
}

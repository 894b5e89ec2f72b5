// One file for each reference, replaced whole, so that processes need no lock and any file can be deleted at any time.
import { hash } from 'node:crypto';
import { mkdir, readdir, readFile, rm, stat, utimes } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { writeAtomically } from '../system/index.ts';
import type { Pin } from './definition.ts';

export interface CacheEntry {
  readonly pin: Pin;
  readonly fetchedAt: number;
}

/** The identity may hold a credential, so only its hash is kept. */
export function cachePath(cacheFolder: string, identity: readonly unknown[]): string {
  return join(cacheFolder, 'resolvers', hash('sha256', JSON.stringify(identity)));
}

/** Gives how many entries were last used before `unusedSince`. */
export async function pruneDefinitions(
  cacheFolder: string,
  { unusedSince, dryRun }: { unusedSince: number; dryRun: boolean },
): Promise<number> {
  const folder = dirname(cachePath(cacheFolder, []));
  let count = 0;
  for (const name of await readdir(folder).catch(() => [])) {
    const usedAt = (await stat(join(folder, name)).catch(() => undefined))?.mtimeMs ?? Infinity;
    if (usedAt >= unusedSince) continue;
    if (!dryRun) await rm(join(folder, name), { force: true });
    count++;
  }
  return count;
}

/** A file that is damaged counts as missing. A file's modification time is that of its last use. */
export async function readEntry(path: string): Promise<CacheEntry | undefined> {
  const [checksum, json] = (await readFile(path, 'utf8').catch(() => '')).split('\n');
  if (json === undefined || checksum !== hash('sha256', json)) return undefined;
  // The cache may be read-only.
  await utimes(path, new Date(), new Date()).catch(() => undefined);
  return JSON.parse(json) as CacheEntry;
}

export async function writeEntry(path: string, entry: CacheEntry): Promise<void> {
  const json = JSON.stringify(entry);

  // Private, since it may have taken a login to read.
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  writeAtomically(path, `${hash('sha256', json)}\n${json}\n`, 0o600);
}

// One file for each reference, replaced whole, so that processes need no lock and any file can be deleted at any time.
import { hash, randomUUID } from 'node:crypto';
import { mkdir, readFile, rename, rm, utimes, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Pin } from './definition.ts';

export interface CacheEntry {
  readonly pin: Pin;
  readonly fetchedAt: number;
}

/** The identity may hold a credential, so only its hash is kept. */
export function cachePath(cacheFolder: string, identity: readonly unknown[]): string {
  return join(cacheFolder, 'resolvers', hash('sha256', JSON.stringify(identity)));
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
  const draft = `${path}.${randomUUID()}`;
  // Private, since it may have taken a login to read.
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  try {
    await writeFile(draft, `${hash('sha256', json)}\n${json}\n`, { mode: 0o600 });
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}

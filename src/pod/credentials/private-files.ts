import { chmodSync, lchownSync, lstatSync, rmdirSync, unlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { idRange, makeFolder, replaceFile, resolveInside, runInRangeNow, withAccess } from '../../system/index.ts';
import { blame } from '../errors.ts';
import type { PrivateFile } from '../runtime.ts';

/** Whom the files are for: the engine's own user if left out, or a user whose ids aren't known. */
export type FileOwner = { readonly uid: number; readonly gid: number } | 'anyone';

/** Something that was made for a loan, by its path from the loan's folder. */
export interface Lent {
  readonly path: string;
  readonly isFolder: boolean;
}

/**
 * Writes files, at most one folder deep, that only their owner may read. Returns how to delete them again.
 * A file that is there already stays as it is, since `folder` may be one of the user's own.
 * `onLend` hears of each file before it is written.
 */
export function lendPrivateFiles(
  folder: string,
  files: readonly PrivateFile[],
  owner?: FileOwner,
  onLend?: (lent: Lent) => void,
): () => void {
  const made: Lent[] = [];
  const note = (lent: Lent): void => {
    made.push(lent);
    onLend?.(lent);
  };
  const handOver = (path: string, openMode: number): void => {
    if (owner === 'anyone') chmodSync(path, openMode);
    else if (owner && process.getuid?.() === 0) lchownSync(path, owner.uid, owner.gid);
  };
  const takeBack = (): void => deleteLent(folder, made.splice(0));
  const lend = (): void => {
    for (const file of files) {
      const path = `./${file.path}`;
      const parent = resolveInside(folder, dirname(path));
      if (makeFolder(parent, 0o700)) {
        note({ path: dirname(path), isFolder: true });
        handOver(parent, 0o755);
      }
      const target = parent + path.slice(path.lastIndexOf('/'));
      if (lstatSync(target, { throwIfNoEntry: false })) continue;
      note({ path, isFolder: false });
      replaceFile(target, file.content, 0o600);
      handOver(target, 0o644);
    }
  };
  try {
    withAccess(() => {
      lend();
      // Without subordinate ids, an ordinary user's containers have one id, which owns whatever that user writes.
      const range = idRange();
      if (!range || typeof owner !== 'object' || owner.uid === 0 || made.length === 0) return;
      const paths = made.map(({ path }) => resolveInside(folder, path));
      runInRangeNow(range, 'chown', ['-h', `${owner.uid}:${owner.gid}`, '--', ...paths]);
    });
  } catch (error) {
    takeBack();
    throw blame('config', "credentials can't be put in place", error);
  }
  return takeBack;
}

export function deleteLent(folder: string, lent: readonly Lent[]): void {
  for (const { path, isFolder } of lent.toReversed()) {
    const remove = isFolder ? rmdirSync : unlinkSync;
    try {
      withAccess(() => remove(resolveInside(folder, dirname(path)) + path.slice(path.lastIndexOf('/'))));
    } catch {
      continue; // The step moved it, or keeps files of its own in the folder.
    }
  }
}

/** The owner for a container's `user`. */
export function ownerFor(user: string | undefined): FileOwner | undefined {
  const [uid = '', gid = ''] = (user ?? '').split(':');
  if (uid === '' || uid === 'root') return undefined;
  // With subordinate ids, only the runtime knows which of them a container gets.
  return /^\d+$/.test(uid) && !idRange() ? { uid: Number(uid), gid: Number(gid) || 0 } : 'anyone';
}

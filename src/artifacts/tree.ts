import { isUtf8 } from 'node:buffer';
import { constants, type Stats } from 'node:fs';
import { chmod, copyFile, lstat, mkdir, readdir, readlink, symlink } from 'node:fs/promises';
import { posix } from 'node:path';

export interface TreeEntry {
  readonly path: string;
  readonly name: string;
  readonly stats: Stats;
}

/**
 * The files, folders and links at and below `path`, each folder before its contents, with names that start with `name`.
 * Links are not followed. Sockets, FIFOs and devices have no content to keep, and are passed over.
 */
export async function* walk(path: string, name: string): AsyncGenerator<TreeEntry> {
  const stats = await lstat(path);
  if (stats.isFile() || stats.isDirectory() || stats.isSymbolicLink()) yield { path, name, stats };
  if (!stats.isDirectory()) return;
  const children = await readdir(path, 'buffer');
  const unfit = children.find((child) => !isUtf8(child));
  if (unfit) throw new Error(`the name "${String(unfit)}" in "${posix.basename(path)}" is not UTF-8; rename it`);
  for (const child of children.map(String).sort()) yield* walk(`${path}/${child}`, posix.join(name, child));
}

export async function copyTree(source: string, destination: string, signal: AbortSignal): Promise<void> {
  for await (const { path, name: copy, stats } of walk(source, destination)) {
    signal.throwIfAborted();
    if (stats.isDirectory()) {
      await mkdir(copy);
      await chmod(copy, 0o755);
    } else if (stats.isSymbolicLink()) {
      await symlink(await readlink(path), copy);
    } else {
      await copyFile(path, copy, constants.COPYFILE_FICLONE);
      // The copy belongs to the engine's user, whose rights a set-id bit would hand out.
      if (stats.mode & 0o7000) await chmod(copy, stats.mode & 0o777);
    }
  }
}

export async function setMode(path: string, mode: number, recurse: boolean): Promise<void> {
  const paths: string[] = [];
  for await (const entry of walk(path, '')) {
    if (!entry.stats.isSymbolicLink()) paths.push(entry.path);
    if (!recurse) break;
  }
  // Contents first, since the mode may shut us out of a folder.
  for (const each of paths.reverse()) await chmod(each, mode & 0o777);
}

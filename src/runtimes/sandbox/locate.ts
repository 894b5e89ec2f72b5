import { accessSync, constants, lstatSync, mkdtempSync, readdirSync, readlinkSync } from 'node:fs';
import { join, posix } from 'node:path';
import {
  errorCode,
  idRange,
  isWithin,
  lstatIfThere,
  requireTool,
  resolveLinks,
  runInRange,
  runInRangeNow,
  runTool,
} from '../../system/index.ts';
import type { FileView } from './file-view.ts';
import { MOUNT_OPTIONS, ROOT, writeFstabOfRemains } from './fstab.ts';
import { startHolder } from './holder.ts';
import { unshareWithRights } from './machine.ts';

/** A path on this machine that holds what a finished container had at `path`. Copies, if needed, go in `folder`. */
export async function locate(view: FileView, path: string, folder: string): Promise<string | undefined> {
  let isDoubtful = false;
  const resolved = view.resolve(path, (entry) => (isDoubtful ||= entry.mayBeHidden && !entry.stats.isDirectory()));
  const entry = resolved === undefined ? undefined : view.entry(resolved);
  const holdsMounts = view.trees.some(({ target }) => resolved && target !== resolved && isWithin(resolved, target));
  if (isDoubtful || entry?.mayBeHidden || entry?.isMerged || holdsMounts) return copyFromMounted(view, path, folder);
  return entry && idRange() && !isReadable(entry.path) ? copyOf(entry.path, folder) : entry?.path;
}

/** An overlay marks a folder that was made afresh with an extended attribute, which Node can't read. The kernel can. */
async function copyFromMounted(view: FileView, path: string, parent: string): Promise<string | undefined> {
  const folder = mkdtempSync(join(parent, 'copy-'));
  writeFstabOfRemains(folder, view.trees);
  const holder = await startHolder({
    within: [...unshareWithRights(), '--mount'],
    script: `"$mount" ${MOUNT_OPTIONS}`,
    variables: { mount: requireTool('mount') },
    cwd: folder,
  });
  try {
    const root = `/proc/${holder.pid}/cwd/${ROOT}`;
    const resolved = resolveLinks(path, (step) =>
      orInRange(
        () => (lstatIfThere(root + step)?.isSymbolicLink() ? readlinkSync(root + step) : undefined),
        'readlink',
        ['-n', root + step],
      ),
    );
    if (resolved === undefined || !orInRange(() => lstatIfThere(root + resolved), 'stat', [root + resolved]))
      return undefined;
    return await copyOf(root + resolved, folder, posix.basename(resolved) || 'root');
  } finally {
    await holder.release();
  }
}

/** The copy is the engine's own, whoever owned the original. */
async function copyOf(source: string, folder: string, name = posix.basename(source)): Promise<string> {
  const copy = join(mkdtempSync(join(folder, 'found-')), name);
  const args = ['-RPT', '--preserve=mode,timestamps', source, copy];
  const range = idRange();
  await (range ? runInRange(range, 'cp', args) : runTool('cp', args));
  return copy;
}

/** Asks a tool instead, where a subordinate id's folder stands in the way. */
function orInRange<T>(look: () => T, tool: string, args: readonly string[]): T | string | undefined {
  try {
    return look();
  } catch (error) {
    const range = idRange();
    if (!range || errorCode(error) !== 'EACCES') throw error;
    return runInRangeNow(range, tool, args);
  }
}

function isReadable(path: string): boolean {
  try {
    const stats = lstatSync(path);
    if (stats.isFile()) accessSync(path, constants.R_OK);
    return !stats.isDirectory() || readdirSync(path).every((name) => isReadable(join(path, name)));
  } catch (error) {
    return errorCode(error) !== 'EACCES';
  }
}

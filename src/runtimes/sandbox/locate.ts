import { mkdtempSync, readlinkSync } from 'node:fs';
import { join, posix } from 'node:path';
import { lstatIfThere, requireTool, resolveLinks, runTool } from '../../images/index.ts';
import { isWithin } from '../../pod/index.ts';
import type { FileView } from './file-view.ts';
import { MOUNT_OPTIONS, ROOT, writeFstabOfRemains } from './fstab.ts';
import { startHolder } from './holder.ts';
import { gainRights } from './machine.ts';

/** A path on this machine that holds what a finished container had at `path`. Copies, if needed, go in `folder`. */
export async function locate(view: FileView, path: string, folder: string): Promise<string | undefined> {
  let isDoubtful = false;
  const resolved = view.resolve(path, (entry) => (isDoubtful ||= entry.mayBeHidden && !entry.stats.isDirectory()));
  const entry = resolved === undefined ? undefined : view.entry(resolved);
  const holdsMounts = view.trees.some(({ target }) => resolved && target !== resolved && isWithin(resolved, target));
  if (isDoubtful || entry?.mayBeHidden || entry?.isMerged || holdsMounts) return copyFromMounted(view, path, folder);
  return entry?.path;
}

/** An overlay marks a folder that was made afresh with an extended attribute, which Node can't read. The kernel can. */
async function copyFromMounted(view: FileView, path: string, parent: string): Promise<string | undefined> {
  const folder = mkdtempSync(join(parent, 'copy-'));
  writeFstabOfRemains(folder, view.trees);
  const holder = await startHolder({
    within: [requireTool('unshare'), ...gainRights(), '--mount'],
    script: `"$mount" ${MOUNT_OPTIONS}`,
    variables: { mount: requireTool('mount') },
    cwd: folder,
  });
  try {
    const root = `/proc/${holder.pid}/cwd/${ROOT}`;
    const resolved = resolveLinks(path, (step) =>
      lstatIfThere(root + step)?.isSymbolicLink() ? readlinkSync(root + step) : undefined,
    );
    if (resolved === undefined || !lstatIfThere(root + resolved)) return undefined;
    const copy = join(mkdtempSync(join(folder, 'found-')), posix.basename(resolved) || 'root');
    await runTool('cp', ['-RPT', '--preserve=mode,timestamps', root + resolved, copy]);
    return copy;
  } finally {
    await holder.release();
  }
}

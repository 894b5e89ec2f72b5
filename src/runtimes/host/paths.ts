import { existsSync, lstatSync, mkdirSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { mountAt, type BindMount, type ContainerSpec } from '../../pod/index.ts';
import { isWithin } from '../../system/index.ts';

/** Where a path inside a volume is on this machine. Any other path stays as it is. */
export function movedPath(path: string, mounts: readonly BindMount[]): string {
  const mount = mountAt(mounts, path);
  return mount ? join(mount.source, path.slice(mount.target.length)) : path;
}

/** Makes the working folder: in its volume if it has one, else under `root`, which stands in for the container's own files. */
export function makeWorkingFolder({ workingDir, mounts }: ContainerSpec, root: string): string {
  mkdirSync(root, { recursive: true });
  if (workingDir === undefined) return root;
  const moved = movedPath(workingDir, mounts);
  const isInVolume = mounts.some(({ source }) => isWithin(source, moved));
  const folder = isInVolume ? moved : join(root, workingDir);
  mkdirSync(folder, { recursive: true });
  if (!isInVolume) linkVolumesBelow(workingDir, mounts, root);
  return folder;
}

/** Lets relative paths reach the volumes that would be mounted below the working folder. */
function linkVolumesBelow(workingDir: string, mounts: readonly BindMount[], root: string): void {
  const linked: string[] = [];
  for (const { source, target } of mounts) {
    if (!isWithin(workingDir, target) || linked.some((parent) => isWithin(parent, target))) continue;
    mkdirSync(dirname(join(root, target)), { recursive: true });
    // A root that was kept has a link to where the volume was before.
    if (lstatSync(join(root, target), { throwIfNoEntry: false })?.isSymbolicLink()) rmSync(join(root, target));
    symlinkSync(source, join(root, target));
    linked.push(target);
  }
}

/** Outside its volumes, a step reaches `root` by relative paths and this machine's own files by absolute ones. */
export function locateFile(path: string, mounts: readonly BindMount[], root: string): string | undefined {
  const moved = movedPath(path, mounts);
  const found = (moved === path ? [join(root, path), path] : [moved]).find((candidate) => existsSync(candidate));
  return found === undefined ? undefined : realpathSync(found);
}

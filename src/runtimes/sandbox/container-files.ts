import { realpathSync, statSync } from 'node:fs';
import { PlanError, type BindMount } from '../../pod/index.ts';
import { isWithin, withAccess } from '../../system/index.ts';
import { FileView, type ImageFiles } from './file-view.ts';

/** What the containers of one pod have in common. */
export interface PodFiles {
  readonly dev: string;
  readonly sharedMemory: string;
  /** Contents by path. */
  readonly etc: Readonly<Record<string, string>>;
}

/** Decides what a container sees where, and makes the mount points in `folder`. Nothing is mounted yet. */
export function layOutFiles(
  folder: string,
  image: ImageFiles,
  pod: PodFiles,
  volumes: readonly BindMount[],
  isUsed = false,
): FileView {
  const view = new FileView(folder, image.root, isUsed);
  for (const tree of image.trees) view.mount(tree);
  for (const path of image.writableFolders) view.writableFolder(view.make(path, 'folder'));
  view.make('/proc', 'folder');
  view.make('/sys', 'folder');
  view.mount({ source: pod.dev, target: '/dev', writes: 'none' });
  view.mount({ source: pod.sharedMemory, target: '/dev/shm', writes: 'shared', isVolume: true });
  for (const [path, content] of Object.entries(pod.etc)) view.write(path, content);

  for (const { source, target, readOnly } of volumes) {
    const stats = withAccess(() => statSync(source, { throwIfNoEntry: false }));
    if (!stats) throw new PlanError('config', `cannot mount ${source} at ${target}: it does not exist`);
    const resolved = view.resolve(target) ?? target;
    if (resolved === '/' || isWithin('/proc', resolved)) {
      throw new PlanError('config', `cannot mount a volume at ${target}: / and /proc belong to the container`);
    }
    view.mount(
      {
        source: withAccess(() => realpathSync.native(source)),
        target,
        writes: readOnly ? 'none' : 'shared',
        isVolume: true,
      },
      stats.isDirectory() ? 'folder' : 'file',
    );
  }
  return view;
}

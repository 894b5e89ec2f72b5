import { chmodSync, existsSync, mkdirSync, readdirSync, readlinkSync, realpathSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { buildOnce } from '../../images/index.ts';
import { isWithin, lstatIfThere, runTool } from '../../system/index.ts';
import { DEFAULT_PATH } from './command.ts';
import type { ImageFiles, Tree } from './file-view.ts';
import { isRealRoot, mountOf, type HostMount } from './machine.ts';
import type { Storage } from './storage.ts';

/** Shown whole where they are folders; copied where they are links, as on a merged /usr. */
const SYSTEM_FOLDERS = ['/usr', '/etc', '/opt', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/libx32', '/nix'];

/** May ignore case or check permissions elsewhere, which overlays refuse. WSL puts many such folders on PATH. */
const FOREIGN_FILE_SYSTEMS = /^(9p|drvfs|fuse|virtiofs|nfs|cifs|smb|vfat|exfat|ntfs)/;

const EMPTY_FOLDERS = {
  0o755: '. dev etc home mnt opt proc run srv sys usr var var/cache var/lib var/log',
  0o700: 'root',
  0o1777: 'tmp var/tmp',
};

/** The image `host`: this machine's system folders and the tools on PATH, on an otherwise empty root. */
export async function prepareHostImage(
  storage: Storage,
  hostMounts: readonly HostMount[],
): Promise<{ files: ImageFiles; path: string }> {
  const root = join(storage.cache, 'host-root');
  await buildOnce(root, async (draft) => makeEmptyRoot(draft));

  const system = SYSTEM_FOLDERS.filter((path) => lstatIfThere(path)?.isDirectory() && readdirSync(path).length > 0);
  const path = [...new Set(`${process.env.PATH ?? ''}:${DEFAULT_PATH}`.split(':'))].flatMap(realFolder);
  const candidates = [...new Set([...system, ...path.flatMap(installationOf)])];
  const folders = candidates.filter((one) => !candidates.some((other) => other !== one && isWithin(other, one)));

  const treeOf = async (folder: string): Promise<Tree> => {
    if (canOverlay(folder, storage.scratch, hostMounts)) return { source: folder, target: folder, writes: 'private' };
    if (folder !== '/etc') return { source: folder, target: folder, writes: 'none' };
    return { source: await copyOfEtc(storage.newPath('etc')), target: folder, writes: 'private' };
  };
  return {
    files: {
      root,
      trees: await Promise.all(folders.map(treeOf)),
      // An ordinary user can't write in root's folders, even under an overlay, unless the upper layer has them too.
      writableFolders: isRealRoot() || !folders.includes('/usr') ? [] : ['/usr/local/bin'],
    },
    path: [...new Set(path)].join(':'),
  };
}

function canOverlay(folder: string, scratch: string, hostMounts: readonly HostMount[]): boolean {
  // In a user namespace the kernel refuses an overlay that would uncover what another mount hides.
  if (!isRealRoot() && hostMounts.some(({ path }) => path !== folder && isWithin(folder, path))) return false;
  // Nor may an overlay keep its changes inside the folder that it covers.
  if (isWithin(folder, scratch)) return false;
  return !FOREIGN_FILE_SYSTEMS.test(mountOf(folder, hostMounts)?.type ?? '');
}

function makeEmptyRoot(root: string): void {
  for (const [mode, names] of Object.entries(EMPTY_FOLDERS)) {
    for (const name of names.split(' ')) {
      mkdirSync(join(root, name), { recursive: true });
      chmodSync(join(root, name), Number(mode));
    }
  }
  symlinkSync('/run', join(root, 'var/run'));
  for (const path of SYSTEM_FOLDERS) {
    if (lstatIfThere(root + path) || !lstatIfThere(path)?.isSymbolicLink()) continue;
    symlinkSync(readlinkSync(path), root + path);
  }
}

function realFolder(path: string): string[] {
  return isAbsolute(path) && existsSync(`${path}/.`) ? [realpathSync.native(path)] : [];
}

/** Tools in `X/bin` need `X/lib` and the like. A folder that holds much else, as the home folder does, stays hidden. */
function installationOf(folder: string): string[] {
  const holdsMuchElse = (path: string) =>
    dirname(path) === '/' || isWithin(path, homedir()) || path === join(homedir(), '.local');
  const parent = dirname(folder);
  if (!['bin', 'sbin', '.bin', 'shims'].includes(basename(folder))) return holdsMuchElse(folder) ? [] : [folder];
  return holdsMuchElse(parent) ? [folder, ...realFolder(join(parent, 'lib'))] : [parent];
}

/** For a machine that is itself a container, where /etc/hosts is a mount. */
async function copyOfEtc(copy: string): Promise<string> {
  // `cp` goes on past the files that only root may read, and then fails.
  await runTool('cp', ['-RP', '--preserve=mode,timestamps', '/etc', copy]).catch((error: unknown) => {
    if (!existsSync(join(copy, 'passwd'))) throw error;
  });
  return copy;
}

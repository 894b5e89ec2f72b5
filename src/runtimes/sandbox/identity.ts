import { statSync } from 'node:fs';
import { type BindMount, type ContainerSpec, type HomeLoans } from '../../pod/index.ts';
import { idRange, withAccess } from '../../system/index.ts';
import { findAccount, type Account } from './account.ts';
import { DEFAULT_PATH, launcherFor, type Launcher } from './command.ts';
import type { FileView } from './file-view.ts';
import { isRealRoot } from './machine.ts';

interface Identity {
  readonly launcher: Launcher;
  /** Whether its ids are its own. If not, it is the engine's user under other numbers, and owns what that user does. */
  readonly hasOwnIds: boolean;
  /** Puts the container's private files in its home folder, and returns how to delete them. */
  readonly lendHomeFiles: (loans: HomeLoans) => () => void;
}

/** As whom, where and with which variables a container's commands run. Makes the folders which that needs. */
export function prepareIdentity(spec: ContainerSpec, view: FileView, hostname: string): Identity {
  const [imageUser = ''] = (spec.image.user ?? '').split(':');
  const user = spec.user?.startsWith(':') ? imageUser + spec.user : (spec.user ?? spec.image.user ?? '');
  const account = findAccount(view, user);
  const hasOwnIds = isRealRoot() || fitsRange(account, spec.mounts);
  const env = new Map([['PATH', DEFAULT_PATH], ['HOSTNAME', hostname], ['HOME', account.home], ...spec.env]);
  const workingDir = view.make(spec.workingDir || spec.image.workingDir || '/', 'folder');
  const launcher = launcherFor(account, hasOwnIds, env, workingDir);
  // In the image they belong to the user that it only seems to be.
  if (!hasOwnIds && idRange()) for (const path of [account.home, workingDir]) view.takeOver(path);

  const { homeFiles = [] } = spec;
  if (homeFiles.length === 0) return { launcher, hasOwnIds, lendHomeFiles: () => () => undefined };
  const home = view.writableFolder(view.make(env.get('HOME') || account.home, 'folder'));
  return {
    launcher,
    hasOwnIds,
    lendHomeFiles: (loans) => loans.lend(home, homeFiles, hasOwnIds ? account : undefined),
  };
}

/** A subordinate id could not write to a folder that the user has bound for that very purpose. */
function fitsRange({ uid, gid }: Account, mounts: readonly BindMount[]): boolean {
  const range = idRange();
  if (!range || uid >= range.uids || gid >= range.gids) return false;
  const isClosedToIt = ({ source, readOnly, isUsers }: BindMount) => {
    const stats = isUsers && !readOnly ? withAccess(() => statSync(source)) : undefined;
    return stats !== undefined && stats.uid === process.getuid?.() && !(stats.mode & 0o002);
  };
  return uid === 0 || !mounts.some(isClosedToIt);
}

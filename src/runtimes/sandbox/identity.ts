import { lendPrivateFiles, type ContainerSpec } from '../../pod/index.ts';
import { findAccount } from './account.ts';
import { DEFAULT_PATH, launcherFor, type Launcher } from './command.ts';
import type { FileView } from './file-view.ts';
import { isRealRoot } from './machine.ts';

interface Identity {
  readonly launcher: Launcher;
  /** Puts the container's private files in its home folder, and returns how to delete them. */
  readonly lendHomeFiles: () => () => void;
}

/** As whom, where and with which variables a container's commands run. Makes the folders which that needs. */
export function prepareIdentity(spec: ContainerSpec, view: FileView, hostname: string): Identity {
  const [imageUser = ''] = (spec.image.user ?? '').split(':');
  const user = spec.user?.startsWith(':') ? imageUser + spec.user : (spec.user ?? spec.image.user ?? '');
  const account = findAccount(view, user);
  const env = new Map([['PATH', DEFAULT_PATH], ['HOSTNAME', hostname], ['HOME', account.home], ...spec.env]);
  const launcher = launcherFor(account, env, view.make(spec.workingDir || spec.image.workingDir || '/', 'folder'));

  const { homeFiles = [] } = spec;
  if (homeFiles.length === 0) return { launcher, lendHomeFiles: () => () => undefined };
  const home = view.writableFolder(view.make(env.get('HOME') || account.home, 'folder'));
  return { launcher, lendHomeFiles: () => lendPrivateFiles(home, homeFiles, isRealRoot() ? account : undefined) };
}

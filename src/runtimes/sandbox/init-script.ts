import { PlanError } from '../../pod/index.ts';
import { findTool, requireTool } from '../../system/index.ts';
import { shellQuoted } from '../../text/index.ts';
import type { Launcher } from './command.ts';
import { carried } from './dev-folder.ts';
import { MOUNT_OPTIONS, ROOT } from './fstab.ts';
import { isRealRoot } from './machine.ts';

interface Setting {
  readonly folder: string;
  readonly hostname: string;
  /** The command has the init's own input and output, and the launcher's variables are in its environment already. */
  readonly isAttached?: boolean;
  /** `uid:gid` by path on this machine. */
  readonly owners: Iterable<readonly [string, string]>;
}

/**
 * What a container's PID 1 does: mount the fstab in `folder`, leave the machine's files behind, and run the command
 * as its child. The shell stays loaded, reaps orphans, and by exiting has the kernel kill whatever is left.
 * Its own words go to the engine; the command's standard error is descriptor 3.
 * The braces make sure that half a script, from an engine that was killed, does nothing.
 */
export function initScript(setting: Setting, launcher: Launcher, argv: readonly string[]): string {
  const { folder, hostname, owners, isAttached } = setting;
  const variables = Object.entries(launcher.env).map(([name, value]) => `${name}=${quote(value)}`);
  const command = launcher.command(argv).map(quote).join(' ');
  const detached = `(
  export ${variables.join(' ')}
  echo 'windlass: ready' >&2
  exec ${command} </dev/null 2>&3 3>&-
)`;
  return `{
set -e
umask 022
${setHostname(hostname)}
${[...owners].map(([path, owner]) => `${quote(requireTool('chown'))} ${owner} ${quote(path)}`).join('\n')}
cd ${quote(folder)}
${quote(requireTool('mount'))} ${MOUNT_OPTIONS}
cd ./${ROOT}
${quote(requireTool('pivot_root'))} . .
${carried('umount').join(' ')} --lazy --no-mtab --no-canonicalize --internal-only .
cd /
${isAttached ? `trap : INT QUIT\n${command}` : detached}
exit
}
`;
}

/** Only the real root may do it through /proc, which spares a process. */
function setHostname(hostname: string): string {
  if (isRealRoot()) return `printf %s ${quote(hostname)} >/proc/sys/kernel/hostname || :`;
  const tool = findTool('hostname');
  // The tool refuses some names that a pod may have, and $HOSTNAME and /etc/hostname are right in any case.
  return tool === undefined ? '' : `${quote(tool)} -- ${quote(hostname)} || :`;
}

export function quote(text: string): string {
  if (text.includes('\0')) throw new PlanError('config', 'an argument or variable holds a NUL character');
  return shellQuoted(text);
}

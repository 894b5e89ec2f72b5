import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Attachment } from '../../pod/index.ts';
import { findTool, removeTree, requireTool, runInForeground } from '../../system/index.ts';
import type { Launcher } from './command.ts';
import { quote } from './init-script.ts';
import { containerNamespaces, NEW_PIDS } from './machine.ts';

interface Launch {
  /** The container's own folder, with its fstab. */
  readonly folder: string;
  readonly script: string;
  readonly launcher: Launcher;
  /** The process that holds the pod's network, if it has its own. */
  readonly holderPid: number | undefined;
}

/** Clears a finished container's folder of all but its overlays' upper layers, so that it can be mounted again. */
export async function keepOnlyChanges(folder: string): Promise<void> {
  for (const name of readdirSync(folder)) if (!/^upper\d+$/.test(name)) await removeTree(join(folder, name));
}

/**
 * Runs a container on this process's input and output. A terminal is a new one, made by `script` inside the
 * container's process namespace: job control can't name a process group outside it.
 */
export function attach(
  { folder, script, launcher, holderPid }: Launch,
  { hasTerminal, signal }: Attachment,
  warn: (message: string) => void,
): Promise<number> {
  const sh = requireTool('sh');
  const file = join(folder, 'init');
  writeFileSync(file, script);
  const { outer, inner } = containerNamespaces(holderPid);
  const init = [...inner, sh, file];
  const tool = hasTerminal ? findTool('script') : undefined;
  if (hasTerminal && !tool) warn('job control in the sandbox needs the program "script", from util-linux');
  const command = tool ? [tool, '-qec', `exec ${init.map(quote).join(' ')}`, '/dev/null'] : init;
  return runInForeground(
    [requireTool('setpriv'), '--pdeathsig', 'KILL', ...outer, ...NEW_PIDS, ...command],
    { env: { ...launcher.env, SHELL: sh }, cwd: '/' },
    signal,
  );
}

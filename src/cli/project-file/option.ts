import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { CommanderError, type Command } from 'commander';
import { EXIT } from '../exit-status.ts';

/** Has these commands take their defaults from a project file. The code that reads one loads only if there is one. */
export function withProjectFile(...commands: Command[]): void {
  for (const command of commands) {
    command
      .optionsGroup('Defaults:')
      .option('--config <file>', 'read defaults for these options from this file (default: the nearest windlass.yaml)')
      .option('--no-config', 'read no such file')
      .hook('preAction', async () => {
        const { config = nearestProjectFile() } = command.opts<{ config?: string | false }>();
        if (!config) return;
        const { applyProjectFile } = await import('./apply.ts');
        if (await applyProjectFile(resolve(config), command, commands)) return;
        throw new CommanderError(EXIT.invalid, 'windlass.projectFile', 'the project file is invalid');
      });
  }
}

/** Here, or above within the same git checkout. A file in a shared folder such as /tmp is nobody's project. */
function nearestProjectFile(): string | undefined {
  const folders = [process.cwd()];
  for (let folder = process.cwd(); !existsSync(join(folder, '.git')); folder = dirname(folder)) {
    if (folder === dirname(folder)) {
      folders.length = 1;
      break;
    }
    folders.push(dirname(folder));
  }
  return folders.map((folder) => join(folder, 'windlass.yaml')).find((path) => existsSync(path));
}

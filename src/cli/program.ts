import { Command } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { addControlCommands } from './declare/control.ts';
import { addControllerCommand } from './declare/controller.ts';
import { addEditorCommands } from './declare/editors.ts';
import { addFileCommands } from './declare/files.ts';
import { addHistoryCommands } from './declare/history.ts';
import { addInnerLoopCommands } from './declare/inner-loop.ts';
import { addMachineCommands } from './declare/machine.ts';
import { addReleaseCommand } from './declare/release.ts';
import { addServerCommands } from './declare/server.ts';
import { AFTER_HELP } from './help.ts';
import { catchSlips } from './declare/slips.ts';

export function createProgram(): Command {
  const program = new Command('windlass')
    .description('Runs unmodified Tekton and Argo Workflows YAML, with no cluster.')
    .version(manifest.version)
    .exitOverride()
    .showHelpAfterError('(--help shows the usage)')
    .addHelpText('after', AFTER_HELP.windlass);
  addFileCommands(program.commandsGroup('Work with files:'));
  addHistoryCommands(program.commandsGroup('Look at runs:'));
  addInnerLoopCommands(program.commandsGroup('Act on a run:'));
  addControlCommands(program);
  addServerCommands(program.commandsGroup('Run a service:'));
  addMachineCommands(program.commandsGroup('Look after this machine:'));
  addControllerCommand(program.commandsGroup('On Kubernetes:'));
  addReleaseCommand(program);
  addEditorCommands(program.commandsGroup('Set up your tools:'));
  catchSlips(program);
  return program;
}

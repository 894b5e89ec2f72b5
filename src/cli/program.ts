import { Command } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { printableLines } from '../text/index.ts';
import { addControlCommands } from './declare/control.ts';
import { addControllerCommand } from './declare/controller.ts';
import { addEditorCommands } from './declare/editors.ts';
import { addFileCommands } from './declare/files.ts';
import { addHistoryCommands } from './declare/history.ts';
import { addInnerLoopCommands } from './declare/inner-loop.ts';
import { addMachineCommands } from './declare/machine.ts';
import { addReleaseCommand } from './declare/release.ts';
import { addServerCommands } from './declare/server.ts';
import { catchSlips } from './declare/slips.ts';

const AFTER_HELP = `
Exit status:
  0 succeeded   1 the run failed   2 invalid input; nothing ran   3 can't work here   130 interrupted

Environment:
  WINDLASS_HOME   history, logs and artifacts (default: ~/.local/state/windlass)
  WINDLASS_CACHE  unpacked images (default: ~/.cache/windlass)`;

export function createProgram(): Command {
  const program = new Command('windlass')
    .description('Runs unmodified Tekton and Argo Workflows YAML, with no cluster.')
    .version(manifest.version)
    .exitOverride()
    .configureOutput({ outputError: (text, write) => write(printableLines(text)) })
    .showHelpAfterError('(--help shows the usage)')
    .addHelpText('after', AFTER_HELP);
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

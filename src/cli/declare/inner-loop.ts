import type { Command } from 'commander';
import {
  collect,
  pairOption,
  shellOnFailureOption,
  withClusterOptions,
  withMachineOptions,
  withRemoteOptions,
  withSecretOptions,
} from './options.ts';
import { lazily, RUN } from './parts.ts';

const RETRY_EXAMPLES = `
Examples:
  windlass retry @latest
  windlass retry @latest --from build -p tag=1.5 --dry-run`;

const SHELL_EXAMPLES = `
Examples:
  windlass shell @latest
  windlass shell @latest build/compile -- ls -l`;

export function addInnerLoopCommands(program: Command): void {
  const retry = program
    .command('retry')
    .summary('run again only what failed, or what you have edited since')
    .description(
      "Reads the run's files again, and runs what failed, what an edit changed, and what depends on those. " +
        'All else keeps its results, artifacts and volumes.',
    )
    .argument('<run>', RUN)
    .argument('[files...]', "files or folders to read in place of the run's own")
    .option('--from <node>', 'also run this task or step again, and what depends on it', collect)
    .addOption(pairOption('-p, --param <name=value>', 'change a parameter; arrays and objects are JSON'))
    .option('--all-failures', 'also run the failures that continueOn or onError allowed')
    .option('--as-stored', "don't read the files again")
    .option('--dry-run', 'say what would run and why, and change nothing')
    .addOption(shellOnFailureOption());
  withClusterOptions(withMachineOptions(withRemoteOptions(withSecretOptions(retry))))
    .addHelpText('after', RETRY_EXAMPLES)
    .action(lazily(async () => (await import('../commands/retry.ts')).retry));

  const shell = program
    .command('shell')
    .summary('open a shell in the step that failed')
    .description(
      "Opens a shell with a step's image, environment, mounts and working folder, and its files as it left them. " +
        'The exit status is that of the shell, or of the command.',
    )
    .usage('[options] <run> [node] [-- command...]')
    .argument('<run>', RUN)
    .argument('[node...]', 'a task or step (default: the one that failed)');
  withSecretOptions(shell)
    .option('--image <pattern=target>', "look through another image than the step's", collect)
    .option('--host-tools', "look through this machine's tools")
    .option('--runtime <names>', 'use another runtime than the run did')
    .addHelpText('after', SHELL_EXAMPLES)
    .action(lazily(async () => (await import('../commands/shell.ts')).shell));
}

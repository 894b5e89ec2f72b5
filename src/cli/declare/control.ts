import type { Command } from 'commander';
import { pairOption, withClusterOptions, withMachineOptions, withSecretOptions } from './options.ts';
import { lazily, RUN } from './parts.ts';

const RESUME_EXAMPLES = `
Examples:
  windlass resume @latest
  windlass resume release-x7k2p approve -p decision=yes`;

export function addControlCommands(program: Command): void {
  const resume = program
    .command('resume')
    .summary('carry on with a run that was killed or is suspended')
    .description(
      'Takes over a run whose engine was killed, without running finished steps again. If its engine is alive, ' +
        'releases the run and its suspended nodes, or only the node named.',
    )
    .argument('<run>', RUN)
    .argument('[node]', 'a suspended node to release')
    .addOption(pairOption('-p, --param <name=value>', "supply a value for a suspended node's output"));
  withClusterOptions(withMachineOptions(withSecretOptions(resume)))
    .addHelpText('after', RESUME_EXAMPLES)
    .action(lazily(async () => (await import('../commands/resume.ts')).resume));

  program
    .command('suspend')
    .description('let running steps end, and start nothing new until "resume"')
    .argument('<run>', RUN)
    .action(lazily(async () => (await import('../commands/signal.ts')).suspend));

  program
    .command('stop')
    .description('stop running steps, then run finally tasks and exit handlers')
    .argument('<run>', RUN)
    .option('--graceful', 'let running steps end first')
    .action(lazily(async () => (await import('../commands/signal.ts')).stop));

  program
    .command('terminate')
    .description('stop everything at once, with no clean-up')
    .argument('<run>', RUN)
    .action(lazily(async () => (await import('../commands/signal.ts')).terminate));

  withSecretOptions(program.command('delete'))
    .description('delete runs with their logs, volumes and artifacts')
    .argument('[runs...]', RUN)
    .option('--all', 'delete every run that no engine is working on')
    .option('--force', "delete a run even if some of its artifacts can't be deleted")
    .action(lazily(async () => (await import('../commands/delete.ts')).deleteRuns));
}

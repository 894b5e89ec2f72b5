// Command lines that people do type, and that would otherwise get an answer that is no help.
import { Option, type Command } from 'commander';

export function catchSlips(program: Command): void {
  const run = program.commands.find((command) => command.name() === 'run');
  // `retry` has this option, and so does kubectl.
  run?.addOption(new Option('--dry-run').hideHelp()).on('option:dry-run', () => {
    run.error('error: for a dry run, write --runtime mock; "windlass render" prints the pods');
  });

  program.hook('preAction', (_, command) => {
    const [first = '', second, ...rest] = command.args;
    const takesRun = /^run\b/.test(command.registeredArguments[0]?.name() ?? '');
    if (takesRun && second === '@latest' && first !== second && rest.length === 0)
      command.error(`error: the run comes first: windlass ${command.name()} @latest ${first}`);
  });
}

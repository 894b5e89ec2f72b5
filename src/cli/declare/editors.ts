import { Argument, type Command } from 'commander';
import { lazily } from './parts.ts';

export function addEditorCommands(program: Command): void {
  program
    .command('schema')
    .summary('print JSON Schema for editors')
    .description(
      "Prints JSON Schema for both projects' resources, or for one's. It is made from what lint reads them with.",
    )
    .addArgument(new Argument('[dialect]').choices(['tekton', 'argo']))
    .action(lazily(async () => (await import('../commands/schema.ts')).schema));

  program
    .command('completion')
    .summary('print a completion script for a shell')
    .description(
      'Prints a script that completes commands, options, runs and nodes. Try: source <(windlass completion bash)',
    )
    .addArgument(new Argument('<shell>').choices(['bash', 'zsh', 'fish']))
    .action(lazily(async () => (await import('../commands/completion.ts')).completion));

  program
    .command('complete', { hidden: true })
    .argument('[words...]')
    .action(lazily(async () => (await import('../commands/completion.ts')).complete));
}

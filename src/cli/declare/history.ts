import type { Command } from 'commander';
import { outputOption, positiveInteger, withSecretOptions } from './options.ts';
import { lazily, RUN } from './parts.ts';

export function addHistoryCommands(program: Command): void {
  program
    .command('list')
    .description('list runs, newest first')
    .option('-n, --limit <count>', 'show only this many', positiveInteger)
    .addOption(outputOption('print the list as data'))
    .action(lazily(async () => (await import('../commands/list.ts')).list));

  program
    .command('get')
    .description("show a run's tasks, their times, and why it failed")
    .argument('<run>', RUN)
    .addOption(outputOption("print the resource, with upstream's status"))
    .action(lazily(async () => (await import('../commands/get.ts')).get));

  program
    .command('explain')
    .summary('say why a task ran, failed or was skipped, and where its values came from')
    .description(
      'Says why a task or step ran, failed or was skipped, and traces each of its values to the lines that made it. ' +
        'In place of a run, give the files of a PipelineRun, TaskRun or Workflow that was exported from a cluster.',
    )
    .usage('[options] <run|files...> [node]')
    .argument('<run|files...>', `${RUN}, or an export; then the task or step (default: where the run went wrong)`)
    .option('--name <name>', 'which of the exported runs, if there are several')
    .addOption(outputOption('print the explanation as data'))
    .action(lazily(async () => (await import('../commands/explain.ts')).explain));

  program
    .command('logs')
    .description("print what a run's steps printed")
    .argument('<run>', RUN)
    .argument('[node]', 'only this task or step')
    .option('-f, --follow', 'keep printing until the run ends')
    .option('--raw', 'leave out the labels, and pass control characters even to a terminal')
    .action(lazily(async () => (await import('../commands/logs.ts')).logs));

  withSecretOptions(program.command('cp'))
    .description("copy a run's output artifacts into a folder, as FOLDER/NODE/FILE")
    .argument('<run>', RUN)
    .argument('<folder>', 'made if it is missing')
    .option('--node <node>', 'only the artifacts of this task or step')
    .option('--artifact <name>', 'only artifacts of this name')
    .action(lazily(async () => (await import('../commands/cp.ts')).cp));
}

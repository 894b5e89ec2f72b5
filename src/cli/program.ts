import { Command } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { AFTER_HELP } from './help.ts';
import {
  keepUnresolvedOption,
  outputOption,
  pairOption,
  positiveInteger,
  secretOption,
  withMachineOptions,
  withPullOptions,
  withRemoteOptions,
  withSecretOptions,
} from './options.ts';
import { withProjectFile } from './project-option.ts';

const FILES = 'YAML or JSON files, folders of them, or - for standard input';
const RUN = "a run's name, the start of its id, or @latest";

/** Loads a command only when it is called, and takes the exit status from it. */
function lazily<Arguments extends unknown[]>(load: () => Promise<(...parts: Arguments) => Promise<number>>) {
  return async (...parts: unknown[]) => {
    // Commander passes the arguments and options that are declared beside each call.
    process.exitCode = await (await load())(...(parts as Arguments));
  };
}

export function createProgram(): Command {
  const program = new Command('windlass')
    .description('Runs unmodified Tekton and Argo Workflows YAML, with no cluster.')
    .version(manifest.version)
    .exitOverride()
    .showHelpAfterError('(--help shows the usage)')
    .addHelpText('after', AFTER_HELP.windlass);
  addFileCommands(program.commandsGroup('Work with files:'));
  addHistoryCommands(program.commandsGroup('Look at runs:'));
  addControlCommands(program.commandsGroup('Act on a run:'));
  addMachineCommands(program.commandsGroup('Look after this machine:'));
  return program;
}

function addFileCommands(program: Command): void {
  const run = program
    .command('run')
    .summary('check the files, then run what they define')
    .description(
      'Checks all the files, then runs each Workflow, PipelineRun and TaskRun in them. With none of those, it starts ' +
        'the one Pipeline, Task or workflow template. Everything else is there to be referred to.',
    )
    .argument('<files...>', FILES)
    .optionsGroup('What to run:')
    .option('--name <name>', 'start only this resource (NAME or KIND/NAME)')
    .addOption(pairOption('-p, --param <name=value>', 'set a parameter; JSON for arrays and objects'))
    .option('--parameter-file <file>', 'read parameters from a YAML or JSON mapping')
    .addOption(pairOption('-w, --workspace <name=folder>', 'bind a workspace or volume to a folder'))
    .addOption(secretOption())
    .option('--entrypoint <template>', 'start an Argo workflow at this template')
    .addOption(pairOption('--resource <name=pipeline-resource>', "bind a Tekton resource to a PipelineResource's name"))
    .option('--git-image <reference>', 'the image that clones git PipelineResources', 'alpine/git')
    .addOption(keepUnresolvedOption());
  withMachineOptions(withRemoteOptions(run))
    .addHelpText('after', AFTER_HELP.run)
    .action(lazily(async () => (await import('./commands/run.ts')).run));

  const lint = program
    .command('lint')
    .summary('report every fault in the files, and run nothing')
    .description('Reports every fault in the files. It judges whether they are valid, not whether they can run here.')
    .argument('<files...>', FILES)
    .option('--strict', 'treat warnings as errors')
    .addOption(keepUnresolvedOption())
    .addOption(secretOption());
  withPullOptions(withRemoteOptions(lint))
    .option('--fetch', 'fetch remote definitions and check them too; without it, lint stays off the network')
    .addHelpText('after', AFTER_HELP.lint)
    .action(lazily(async () => (await import('./commands/lint.ts')).lint));

  program
    .command('upgrade')
    .summary("rewrite Tekton's v1alpha1 and v1beta1 resources as v1")
    .description(
      "Prints a diff that turns Tekton's v1alpha1 and v1beta1 resources into v1, with comments and layout kept. " +
        'A resource that uses something with no v1 form is named, and left as it is.',
    )
    .argument('<files...>', FILES)
    .option('--write', 'change the files; for standard input, print the new text')
    .action(lazily(async () => (await import('./commands/upgrade.ts')).upgrade));
  withProjectFile(run, lint);

  program
    .command('eval')
    .summary('try an Argo expression')
    .description('Prints what a {{= }} tag would leave. Put -- before an expression that starts with a dash.')
    .argument('[expression]', 'the inside of a {{= }} tag, or the whole tag')
    .addOption(pairOption('-p, --param <name=value>', 'set a variable, such as inputs.parameters.size=3'))
    .option('--when', "read it as a step's `when` condition")
    .option('--batch', 'read JSON lines {expr, env, kind} and answer each with {text} or {error}')
    .action(lazily(async () => (await import('./commands/eval.ts')).evaluate));
}

function addHistoryCommands(program: Command): void {
  program
    .command('list')
    .description('list runs, newest first')
    .option('-n, --limit <count>', 'show only this many', positiveInteger)
    .addOption(outputOption('print the list as data'))
    .action(lazily(async () => (await import('./commands/list.ts')).list));

  program
    .command('get')
    .description("show a run's tasks, their times, and why it failed")
    .argument('<run>', RUN)
    .addOption(outputOption("print the resource, with upstream's status"))
    .action(lazily(async () => (await import('./commands/get.ts')).get));

  program
    .command('logs')
    .description("print what a run's steps printed")
    .argument('<run>', RUN)
    .argument('[node]', 'only this task or step')
    .option('-f, --follow', 'keep printing until the run ends')
    .action(lazily(async () => (await import('./commands/logs.ts')).logs));

  withSecretOptions(program.command('cp'))
    .description("copy a run's output artifacts into a folder, as FOLDER/NODE/FILE")
    .argument('<run>', RUN)
    .argument('<folder>', 'made if it is missing')
    .option('--node <node>', 'only the artifacts of this task or step')
    .option('--artifact <name>', 'only artifacts of this name')
    .action(lazily(async () => (await import('./commands/cp.ts')).cp));
}

function addControlCommands(program: Command): void {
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
  withMachineOptions(withSecretOptions(resume))
    .addHelpText('after', AFTER_HELP.resume)
    .action(lazily(async () => (await import('./commands/resume.ts')).resume));

  program
    .command('suspend')
    .description('let running steps end, and start nothing new until "resume"')
    .argument('<run>', RUN)
    .action(lazily(async () => (await import('./commands/signal.ts')).suspend));

  program
    .command('stop')
    .description('stop running steps, then run finally tasks and exit handlers')
    .argument('<run>', RUN)
    .option('--graceful', 'let running steps end first')
    .action(lazily(async () => (await import('./commands/signal.ts')).stop));

  program
    .command('terminate')
    .description('stop everything at once, with no clean-up')
    .argument('<run>', RUN)
    .action(lazily(async () => (await import('./commands/signal.ts')).terminate));

  withSecretOptions(program.command('delete'))
    .description('delete runs with their logs, volumes and artifacts')
    .argument('[runs...]', RUN)
    .option('--all', 'delete every run that no engine is working on')
    .option('--force', "delete a run even if some of its artifacts can't be deleted")
    .action(lazily(async () => (await import('./commands/delete.ts')).deleteRuns));
}

function addMachineCommands(program: Command): void {
  program
    .command('doctor')
    .description("say which runtimes work here, and how to mend those that don't")
    .action(lazily(async () => (await import('./commands/doctor.ts')).doctor));

  program
    .command('prune')
    .summary('free old runs and unused images')
    .description('Deletes finished runs, and cached images and remote Tasks, that are older than an age.')
    .option('--older-than <age>', 'such as 12h or 7d; 0 for all', '30d')
    .option('--dry-run', 'only say what would go')
    .action(lazily(async () => (await import('./commands/prune.ts')).prune));
}

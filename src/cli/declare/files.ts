import { Option, type Command } from 'commander';
import { withProjectFile } from '../project-file/option.ts';
import {
  collect,
  gitImageOption,
  keepUnresolvedOption,
  pairOption,
  secretOption,
  shellOnFailureOption,
  withClusterOptions,
  withMachineOptions,
  withPullOptions,
  withRemoteOptions,
} from './options.ts';
import { FILES, lazily } from './parts.ts';
import { addTestingCommands } from './testing.ts';

const RUN_EXAMPLES = `
Examples:
  windlass run pipeline.yaml --host-tools
  windlass run tasks/ pipeline.yaml -p tag=1.4 -w source=. --host-tools
  windlass run workflow.yaml --image 'python:*=oci:./images:python' -o json

Ctrl-C stops the steps and runs clean-up; a second one ends that too.`;

const LINT_EXAMPLES = `
Examples:
  windlass lint .tekton/
  helm template chart/ | windlass lint --strict -`;

export function addFileCommands(program: Command): void {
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
    .option('--only <node>', "run just this task or step, with an exported run's inputs or those of -p")
    .option('--event <event>', 'in a .tekton folder, start the runs for this event (default: pull_request)')
    .addOption(pairOption('-p, --param <name=value>', 'set a parameter; JSON for arrays and objects'))
    .option('--parameter-file <file>', 'read parameters from a YAML or JSON mapping')
    .addOption(pairOption('-w, --workspace <name=folder>', 'bind a workspace or volume to a folder'))
    .addOption(secretOption())
    .option('--entrypoint <template>', 'start an Argo workflow at this template')
    .addOption(pairOption('--resource <name=pipeline-resource>', "bind a Tekton resource to a PipelineResource's name"))
    .addOption(gitImageOption())
    .option(
      '--mock <mock>',
      'replace a task or step: NAME, NAME=fail, NAME:OUTPUT=VALUE, or a file of mocks',
      (mock, earlier?: string[] | false) => collect(mock, earlier || []),
    )
    .option('--no-mock', 'mock nothing, though windlass.yaml says to')
    .addOption(keepUnresolvedOption())
    .option('--portable', 'warn of what Tekton or Argo itself would refuse, or find too large')
    .addOption(shellOnFailureOption());
  withClusterOptions(withMachineOptions(withRemoteOptions(run)))
    .addHelpText('after', RUN_EXAMPLES)
    .action(lazily(async () => (await import('../commands/run.ts')).run));

  const lint = program
    .command('lint')
    .summary('report every fault in the files, and run nothing')
    .description('Reports every fault in the files. It judges whether they are valid, not whether they can run here.')
    .argument('<files...>', FILES)
    .option('--strict', 'treat warnings as errors')
    .option('--portable', 'warn of what works here, but not on Tekton or Argo itself')
    .addOption(
      new Option('-o, --output <format>', 'how to print the findings').choices(['text', 'json', 'sarif', 'github']),
    )
    .addOption(keepUnresolvedOption())
    .addOption(secretOption());
  withPullOptions(withRemoteOptions(lint))
    .option('--fetch', 'fetch remote definitions and check them too; without it, lint stays off the network')
    .addHelpText('after', LINT_EXAMPLES)
    .action(lazily(async () => (await import('../commands/lint.ts')).lint));

  const testing = addTestingCommands(program);

  program
    .command('upgrade')
    .summary("rewrite Tekton's v1alpha1 and v1beta1 resources as v1")
    .description(
      "Prints a diff that turns Tekton's v1alpha1 and v1beta1 resources into v1, with comments and layout kept. " +
        'A resource that uses something with no v1 form is named, and left as it is.',
    )
    .argument('<files...>', FILES)
    .option('--write', 'change the files; for standard input, print the new text')
    .action(lazily(async () => (await import('../commands/upgrade.ts')).upgrade));
  withProjectFile(...testing, lint, run);

  program
    .command('eval')
    .summary('try an Argo expression')
    .description('Prints what a {{= }} tag would leave. Put -- before an expression that starts with a dash.')
    .argument('[expression]', 'the inside of a {{= }} tag, or the whole tag')
    .addOption(pairOption('-p, --param <name=value>', 'set a variable, such as inputs.parameters.size=3'))
    .option('--when', "read it as a step's `when` condition")
    .option('--batch', 'read JSON lines {expr, env, kind} and answer each with {text} or {error}')
    .action(lazily(async () => (await import('../commands/eval.ts')).evaluate));
}

import { Option, type Command } from 'commander';
import {
  collect,
  keepUnresolvedOption,
  pairOption,
  secretOption,
  withPullOptions,
  withRemoteOptions,
  withRuntimeOptions,
} from './options.ts';
import { FILES, lazily } from './parts.ts';

const TEST_HELP = `
A test file stands beside its pipeline: release.test.yaml for release.yaml.

  tests:
    - name: a failed deploy is rolled back
      params: { environment: production }
      mocks:
        current: { outputs: { digest: old } }
        deploy: fail
      expect:
        phase: Failed
        tasks:
          rollback: { params: { digest: old } }
          promote: Skipped

Steps that no mock names succeed at once, and waiting takes no time. See docs/testing.md.`;

/** Gives the commands that take defaults from a project file. */
export function addTestingCommands(program: Command): Command[] {
  const test = program
    .command('test')
    .summary("run pipelines' unit tests, with mocked steps and no images")
    .argument('[paths...]', '*.test.yaml files, their pipelines, or folders to search (default: here)')
    .option('-t, --filter <text>', 'run only the tests whose names hold this; * matches anything')
    .option('--junit <file>', 'write the results as JUnit XML')
    .option('--require-coverage', 'fail if a task or a "when" branch is reached by no test')
    .addOption(secretOption())
    .addOption(keepUnresolvedOption());
  withPullOptions(withRuntimeOptions(withRemoteOptions(test).optionsGroup('For steps that a test marks "real":')))
    .addHelpText('after', TEST_HELP)
    .action(lazily(async () => (await import('../commands/test.ts')).test));

  const graph = program
    .command('graph')
    .summary('draw the tasks and what they wait for, and run nothing')
    .argument('<files...>', FILES)
    .addOption(
      new Option('-o, --output <format>', 'how to draw it').choices(['text', 'mermaid', 'dot']).default('text'),
    )
    .option('--name <name>', 'draw only this resource (NAME or KIND/NAME)')
    .option('--event <event>', 'in a .tekton folder, draw the runs for this event (default: pull_request)')
    .option('--entrypoint <template>', 'draw an Argo workflow from this template')
    .addOption(pairOption('-p, --param <name=value>', 'set a parameter that chooses a Task or a template'))
    .addOption(keepUnresolvedOption());
  withPullOptions(withRemoteOptions(graph)).action(lazily(async () => (await import('../commands/graph.ts')).graph));

  const render = program
    .command('render')
    .summary('print the pods that a run would create, and run nothing')
    .description(
      'Plays a dry run, and prints each of its pods as a Kubernetes Pod. Outputs of other tasks are placeholders.',
    )
    .argument('<files...>', FILES)
    .addOption(new Option('-o, --output <format>', 'how to print them').choices(['yaml', 'json']).default('yaml'))
    .option('--name <name>', 'render only this resource (NAME or KIND/NAME)')
    .option('--event <event>', 'in a .tekton folder, render the runs for this event (default: pull_request)')
    .option('--entrypoint <template>', 'start an Argo workflow at this template')
    .addOption(pairOption('-p, --param <name=value>', 'set a parameter; JSON for arrays and objects'))
    .option('--parameter-file <file>', 'read parameters from a YAML or JSON mapping')
    .option('--mock <mock>', "choose a task's outcome: NAME=fail, NAME:OUTPUT=VALUE, or a file of mocks", collect)
    .addOption(keepUnresolvedOption());
  withPullOptions(withRemoteOptions(render)).action(lazily(async () => (await import('../commands/render.ts')).render));
  return [test, graph, render];
}

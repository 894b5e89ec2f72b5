import { expect, test } from 'vitest';
import { project } from '../support/windlass.ts';
import { chainOf, decisive, explained, lineOf, RELEASE, ROLLOUT } from './files.ts';

test("Tekton: a skip has its guard's values, and each value the lines that made it", async () => {
  const user = project({ 'release.yaml': RELEASE });
  expect((await user.run('release.yaml', '-p', 'version=1.4')).code).toBe(0);
  // It goes by what the run stored.
  user.write('release.yaml', '');

  const deploy = await explained(user, '@latest', 'deploy');
  expect(deploy).toMatchObject({ phase: 'skipped', place: { file: 'release.yaml' }, unknown: [] });
  expect(deploy.summary).toContain('"staging" is not in ["production"]');
  expect(decisive(deploy).flatMap(({ values }) => values.flatMap(chainOf))).toEqual([
    ['$(params.env)', 'staging', 'default', lineOf(RELEASE, 'default: staging')],
  ]);
  expect(chainOf(deploy.inputs[0])).toEqual([
    ['image', 'registry.example/app:v1.4', 'argument', lineOf(RELEASE, 'tasks.build.results')],
    ['$(tasks.build.results.image)', 'registry.example/app:v1.4', 'output', lineOf(RELEASE, 'results.image.path')],
  ]);
  expect((await explained(user, '@latest', 'build/push')).inputs.flatMap(chainOf)).toEqual([
    ['tag', 'v1.4', 'argument', lineOf(RELEASE, 'value: v$(')],
    ['$(params.version)', '1.4', 'option', '-p version'],
    ['registry', 'registry.example', 'default', lineOf(RELEASE, 'default: registry')],
  ]);
  expect(decisive(await explained(user, '@latest', 'announce'))).toMatchObject([
    { kind: 'dependency', node: { path: 'deploy' }, place: { line: lineOf(RELEASE, 'tasks.deploy.results') } },
  ]);
  const { stdout } = await user.windlass('explain', '@latest', 'deploy');
  expect(stdout).toMatch(/└ \$\(params\.env\) = "staging": the default +release\.yaml:21:\d+/);
  expect(await user.windlass('explain', '@latest', 'deplyo')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('did you mean "deploy"?'),
  });
});

test('Tekton: with no node named it finds the failure, and what that held back points to it', async () => {
  const user = project({ 'release.yaml': RELEASE });
  expect((await user.run('release.yaml', '-p', 'version=1', '-p', 'exit=3')).code).toBe(1);
  const cell = await explained(user, '@latest');
  expect(cell.summary).toBe('test/test-1 (mac) failed: "step-check" exited with code 3');
  expect(chainOf(cell.inputs[0])).toEqual([['os', 'mac', 'item', lineOf(RELEASE, '[linux, mac]')]]);
  expect(decisive(await explained(user, '@latest', 'deploy'))[0]).toMatchObject({ node: { path: 'test' } });
});

test('Tekton: a timeout names its line, after the attempts that it took', async () => {
  const file = `apiVersion: tekton.dev/v1
kind: Pipeline
metadata: { name: slow }
spec:
  tasks:
    - name: wait
      retries: 1
      timeout: 200ms
      taskSpec: { steps: [{ image: busybox, script: sleep 60 }] }
`;
  const user = project({ 'slow.yaml': file });
  await user.run('slow.yaml');
  expect((await explained(user, '@latest')).reasons).toMatchObject([
    { kind: 'timeout', decisive: true, place: { line: lineOf(file, 'timeout:') } },
    { kind: 'retry', text: 'it took 2 of its 2 attempts' },
  ]);
});

test('Argo: values are traced through arguments, items, expressions, outputs and the cache', async () => {
  const user = project({ 'rollout.yaml': ROLLOUT });
  expect((await user.run('rollout.yaml')).code).toBe(0);
  const regions = [
    '{{tasks.plan.outputs.parameters.regions}}',
    '["eu","us"]',
    'output',
    lineOf(ROLLOUT, '/tmp/regions'),
  ];

  const deploy = await explained(user, '@latest', 'deploy');
  expect(deploy.summary).toBe('ship/deploy was skipped: its "when" was false: staging == production');
  expect(decisive(deploy)[0].values.flatMap(chainOf)).toEqual([
    ['{{workflow.parameters.env}}', 'staging', 'argument', lineOf(ROLLOUT, 'value: staging')],
  ]);
  expect(deploy.inputs.flatMap(chainOf)).toEqual([
    ['text', 'deploying to ["eu","us"]', 'argument', lineOf(ROLLOUT, 'deploying to')],
    ['{{inputs.parameters.regions}}', '["eu","us"]', 'argument', lineOf(ROLLOUT, '{ name: regions, value:')],
    regions,
    ['exit', '0', 'default', lineOf(ROLLOUT, 'default: "0"')],
  ]);

  expect((await user.run('rollout.yaml', '-p', 'exit=2')).code).toBe(1);
  const item = await explained(user, '@latest');
  expect(item.summary).toBe('warm/warm(1:us) failed: "main" exited with code 2');
  expect(chainOf(item.inputs[1]).map(([, value, origin]) => [value, origin])).toEqual([
    ['2', 'argument'],
    ['2', 'expression'],
    ['us', 'item'],
    ['["eu","us"]', 'output'],
    ['2', 'option'],
  ]);
  expect(decisive(await explained(user, '@latest', 'plan'))).toMatchObject([
    { kind: 'cache', text: expect.stringContaining('"plan-staging"'), values: [{ value: 'staging' }] },
  ]);
  expect((await explained(user, '@latest', 'ship')).summary).toContain('"warm", where warm is Failed');
  expect(await explained(user, '@latest', 'deploy')).toMatchObject({
    phase: 'unstarted',
    reasons: [{ decisive: true, node: { path: 'ship' } }],
  });
});

test('Argo: locks, deadlines, steps that never started, and what chance decided', async () => {
  const file = `apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata: { name: slow }
spec:
  entrypoint: main
  templates:
    - name: main
      steps:
        - - name: wait
            template: wait
            arguments: { parameters: [{ name: id, value: "id-{{=sprig.uuidv4()}}" }] }
        - [{ name: later, template: wait, arguments: { parameters: [{ name: id, value: x }] } }]
    - name: wait
      inputs: { parameters: [{ name: id }] }
      synchronization: { mutexes: [{ name: gate }] }
      activeDeadlineSeconds: 2
      container: { image: busybox, command: [sh, -c, "echo {{inputs.parameters.id}}; sleep 60"] }
`;
  const user = project({ 'slow.yaml': file });
  const { logs } = await user.run('slow.yaml');
  const [value] = logs;
  const wait = await explained(user, '@latest', 'wait');
  expect(wait.reasons).toMatchObject([
    { kind: 'lock', text: 'it took the lock default/Mutex/gate' },
    { kind: 'timeout', decisive: true, place: { line: lineOf(file, 'activeDeadlineSeconds') } },
  ]);
  expect(chainOf(wait.inputs[0]).map(([, each]) => each)).toEqual([value, undefined]);
  expect((await explained(user, '@latest', 'later')).summary).toBe(
    'later never started: the earlier step "wait" failed',
  );
});

test('values that are each made of the one before, twice, give a bounded answer', async () => {
  const params = Array.from({ length: 22 }, (_, index) => ({
    name: `p${index}`,
    default: index < 2 ? '' : `$(params.p${index - 1})$(params.p${index - 2})`,
  }));
  const spec = { params, steps: [{ image: 'busybox', script: 'true' }] };
  const user = project({
    'task.json': { apiVersion: 'tekton.dev/v1', kind: 'Task', metadata: { name: 'deep' }, spec },
  });
  expect((await user.run('task.json')).code).toBe(0);
  const { inputs, unknown } = await explained(user, '@latest');
  expect(inputs.flatMap(chainOf).length).toBeLessThan(2100);
  expect(unknown).toEqual([expect.stringContaining('too long to show whole')]);
});

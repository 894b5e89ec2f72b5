import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { pipelineRun, script, secret, workflow } from '../support/manifests.ts';
import { bin, project, runtime } from '../support/windlass.ts';

const hello = (name, text = 'echo hello') => pipelineRun({ greet: { steps: { say: text } } }, { name });
const task = (name) => ({
  apiVersion: 'tekton.dev/v1',
  kind: 'Task',
  metadata: { name },
  spec: {
    params: [
      { name: 'who', default: 'nobody' },
      { name: 'rest', type: 'array', default: [] },
    ],
    steps: [{ name: 'say', image: 'alpine', command: ['echo', name, '$(params.who)', '$(params.rest[*])'] }],
  },
});
const HERE = ['--runtime', runtime, '--host-tools'];

test("steps' lines go to standard output, and all else to standard error", async () => {
  const { code, stdout, stderr } = await project({ 'a.json': hello('a', 'echo one; printf two') }).windlass(
    'run',
    'a.json',
    ...HERE,
  );
  expect([code, stdout]).toEqual([0, '[greet/say] one\n[greet/say] two\n']);
  expect(stderr).toMatch(/✓ greet succeeded in .*\nPipelineRun a succeeded in /);
});

test('runs of both dialects go in order, a failure stops none, and the worst status wins', async () => {
  const here = project({
    'all/1.json': hello('one', 'exit 1'),
    'all/2.json': workflow([script('main', 'echo two')]),
    'all/values.yaml': 'replicas: 2',
  });
  const { code, stdout, logs } = await here.run('all');
  expect([code, logs]).toEqual([1, ['two']]);
  expect(stdout.split(/^(?=\{)/m).map((text) => JSON.parse(text).kind)).toEqual(['PipelineRun', 'Workflow']);
});

test('nothing runs while any input has a fault, and all faults are told', async () => {
  const here = project({
    'good.json': hello('good'),
    'bad.json': hello('bad', 'echo $(params.nope)'),
    'tab.yaml': 'a:\n\tb: 1\n',
  });
  const { code, stderr, lines } = await here.run('good.json', 'bad.json', 'tab.yaml', 'absent.yaml');
  expect([code, lines]).toEqual([2, []]);
  expect(stderr).toMatch(
    /^absent.yaml: error: can't be read: no such file[^]*^bad.json:\d+:\d+: error[^]*^tab.yaml:2:1: error/m,
  );
});

test('what -o prints can be run again from standard input', async () => {
  const here = project({ 'a.json': hello('a') });
  for (const format of ['json', 'yaml']) {
    const { stdout } = await here.windlass('run', 'a.json', ...HERE, '-o', format);
    expect(await here.start(['run', '-', ...HERE], { input: stdout }).ended).toMatchObject({
      code: 0,
      logs: ['hello'],
    });
  }
});

test('a definition starts by name, with -p winning over a parameter file', async () => {
  const here = project({ 'a.json': task('a'), 'b.json': task('b'), 'values.yml': 'who: file\nrest: [x, "1"]' });
  expect((await here.run('.')).stderr).toContain('choose one: --name Task/a, --name Task/b');
  expect((await here.run('.', '--name', 'b', '--parameter-file', 'values.yml', '-p', 'who=a=b')).logs).toEqual([
    'b a=b x 1',
  ]);
});

test.each([
  [['-p', 'woh=x'], 'there is no parameter "woh" to set\n  did you mean "who"?'],
  [['-p', 'who'], 'Write NAME=VALUE'],
  [['-w', 'src=absent'], '"absent" is not a folder'],
  [['--name', 'aa'], 'nothing to run is named "aa"'],
  [['--image', 'alpine'], 'write PATTERN=TARGET'],
  [['--jobs', '0'], 'above zero'],
])('%j is refused', async (args, message) => {
  expect(await project({ 'a.json': task('a') }).run('a.json', ...args)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
});

test('a failed run ends by naming the step, its exit code and its last lines', async () => {
  const { code, stderr } = await project({ 'a.json': hello('a', 'seq 1 30; exit 7') }).run('a.json');
  const tail = [21, 22, 23, 24, 25, 26, 27, 28, 29, 30].map((line) => `  | ${line}\n`).join('');
  expect([code, stderr.slice(stderr.lastIndexOf('✗'), stderr.indexOf('Look inside'))]).toEqual([
    1,
    `✗ step greet/say exited with code 7\n${tail}`,
  ]);
  expect(stderr).toMatch(/windlass shell a\n.*windlass explain a greet\n.*windlass retry a\n$/);
});

test("a Secret's value is masked on the screen and in stored logs, and never quoted by a diagnostic", async () => {
  const env = [{ name: 'TOKEN', valueFrom: { secretKeyRef: { name: 'api', key: 'token' } } }];
  const here = project({
    'a.json': pipelineRun({ leak: { step: { env }, steps: { say: 'echo "<$TOKEN>"; exit 1' } } }),
    'api.json': secret('api', { token: 'swordfish' }),
    'broken.yaml': 'apiVersion: v1\nkind: Secret\nmetadata: {name: b}\ndata:\n  token: swordfish!\n',
  });
  const outputs = [
    await here.run('a.json', 'api.json'),
    await here.windlass('logs', 'demo'),
    await here.windlass('lint', 'broken.yaml'),
  ];
  expect(outputs.map(({ logs }) => logs)).toEqual([['<***>'], ['<***>'], []]);
  expect(outputs[2].stdout).toContain('broken.yaml:5:10: error: "token" is not base64');
  expect(outputs.map(({ stdout, stderr }) => stdout + stderr).join()).not.toContain('swordfish');
});

test('a run goes on when its reader leaves', async () => {
  const run = project({ 'a.json': hello('a', 'seq 1 300000') }).start(['run', 'a.json', ...HERE]);
  run.child.stdout.once('data', () => run.child.stdout.destroy());
  expect(await run.ended).toMatchObject({ code: 0, stderr: expect.stringContaining('PipelineRun a succeeded') });
});

test('a home that cannot be used is exit status 3, with its cause', async () => {
  const here = project({
    'a.json': hello('a'),
    'corrupt/windlass.db': 'not a database, but long enough to be looked at '.repeat(9),
  });
  for (const [home, cause] of [
    ['a.json/home', 'WINDLASS_HOME chooses'],
    ['corrupt', 'not a database'],
  ]) {
    const ended = await here.start(['run', 'a.json', ...HERE], { environment: { WINDLASS_HOME: home } }).ended;
    expect(ended).toMatchObject({ code: 3, stderr: expect.stringContaining(cause) });
  }
});

test('lint passes warnings unless it is strict, and sees a slip in an apiVersion', async () => {
  const orphan = {
    apiVersion: 'tekton.dev/v1',
    kind: 'TaskRun',
    metadata: { name: 'r' },
    spec: { taskRef: { name: 'elsewhere' } },
  };
  const here = project({ 'orphan.json': orphan, 'slip.json': { ...orphan, apiVersion: 'tekon.dev/v1' } });
  expect(await here.windlass('lint', 'orphan.json')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('warning'),
  });
  expect(await here.windlass('lint', '--strict', 'orphan.json')).toMatchObject({ code: 2 });
  expect(await here.windlass('lint', 'slip.json')).toMatchObject({
    code: 2,
    stdout: expect.stringContaining('"tekton.dev/v1"?'),
  });
});

test('a reader that stalls does not hold off a deadline', async () => {
  const here = project({ 'a.json': workflow([script('main', 'yes')], { activeDeadlineSeconds: 1 }) });
  const run = here.start(['run', 'a.json', ...HERE]);
  run.child.stdout.pause();
  await run.printed('Workflow flow failed');
  run.child.stdout.destroy();
  expect((await run.ended).code).toBe(1);
});

test('the order of files never chooses between two ConfigMaps', async () => {
  const settings = (value) => ({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: 'settings' },
    data: { V: value },
  });
  const main = script('main', 'echo $V');
  main.script.envFrom = [{ configMapRef: { name: '{{workflow.parameters.map}}' } }];
  const here = project({
    'a.json': workflow([main], { arguments: { parameters: [{ name: 'map', value: 'settings' }] } }),
    'one.json': settings('1'),
    'two.json': settings('2'),
  });
  expect(await here.run('.')).toMatchObject({
    logs: [],
    stderr: expect.stringContaining('defined twice, differently'),
  });
});

test('--secret takes each value to the end of its line, and refuses a line that it cannot read', async () => {
  const step = { envFrom: [{ secretRef: { name: 'e' } }] };
  const here = project({
    'a.json': pipelineRun({ show: { step, steps: { say: 'echo "<$A><$B><$C><$D>"' } } }),
    'good.env': '# why\r\nA=a#b\r\n  \r\nexport B="b c"\r\nC="c"d\r\nD==',
    'bad.env': 'A=1\nB: swordfish\n',
  });
  expect((await here.run('a.json', '--secret', 'e=good.env')).logs).toEqual(['<a#b><b c><"c"d><=>']);
  const { stderr } = await here.run('a.json', '--secret', 'e=bad.env');
  expect([stderr.split('\n')[0], stderr.includes('swordfish')]).toEqual([
    'bad.env:2:1: error: this line is not KEY=value',
    false,
  ]);
});

test("a message that quotes a step's output masks Secrets too", async () => {
  const steps = [
    [{ name: 'a', template: 'leak' }],
    [{ name: 'b', template: 'leak', when: '{{steps.a.outputs.result}} == x' }],
  ];
  const here = project({
    'a.json': workflow([{ name: 'main', steps }, script('leak', 'echo swordfish')]),
    's.json': secret('s', { k: 'swordfish' }),
  });
  expect((await here.run('.')).stderr).toMatch(/b skipped: when '\*\*\* == x'/);
});

test('output that cannot be written is no success', (context) => {
  context.skip(!existsSync('/dev/full'), 'there is no /dev/full');
  const { status, stderr } = spawnSync('sh', ['-c', '"$0" eval 1 >/dev/full', bin], { encoding: 'utf8' });
  expect([status, stderr]).toEqual([3, expect.stringContaining('no space left')]);
});

test('a sidecar that is slow to get ready is named', async () => {
  const resource = hello('a');
  const readinessProbe = { exec: { command: ['false'] } };
  resource.spec.pipelineSpec.tasks[0].taskSpec.sidecars = [
    { name: 'db', image: 'alpine', script: 'sleep 600', readinessProbe },
  ];
  const run = project({ 'a.json': resource }).startRun('a.json');
  await run.printed('◌');
  expect((await run.kill('SIGINT')).stderr).toContain(
    'greet is waiting for "sidecar-db" to be ready: its command exited with code 1',
  );
});

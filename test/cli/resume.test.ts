import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { withStore } from '../../src/engine/index.ts';
import { pipelineRun, script, secret, workflow } from '../support/manifests.ts';
import { project, until } from '../support/windlass.ts';

const DESK = '$(workspaces.desk.path)';
const HOLD = `echo holding; until [ -e ${DESK}/go ]; do sleep 0.02; done`;
const mark = (name) => `echo ${name} >> ${DESK}/trace`;
const atDesk = { workspaces: [{ name: 'desk' }] };
const withDesk = { spec: { workspaces: [{ name: 'desk', emptyDir: {} }] } };

function killable(extra = {}, step = {}) {
  const tasks = {
    first: { ...atDesk, steps: { only: mark('first') } },
    second: {
      workspaces: [{ name: 'desk' }, { name: 'scratch' }],
      runAfter: ['first'],
      step,
      steps: {
        early: `${mark('early')}; echo kept > $(workspaces.scratch.path)/note`,
        held: `${mark('held')}; ${HOLD}`,
        late: `${mark('late')}; cat $(workspaces.scratch.path)/note; echo "token of \${#TOKEN}"`,
      },
    },
  };
  const workspaces = ['desk', 'scratch'].map((name) => ({ name, emptyDir: {} }));
  const here = project({ 'run.json': pipelineRun(tasks, { spec: { workspaces } }), ...extra });
  return { ...here, trace: () => readFileSync(join(here.folder, 'trace'), 'utf8').trim().split('\n') };
}

test.each([
  ['SIGKILL', null],
  ['SIGTERM', 130],
])('after %s, resume runs only the step that was cut short and those after it', async (signal, code) => {
  const here = killable();
  const first = here.startRun('run.json', '-w', 'desk=.');
  await first.printed('holding');
  expect((await here.windlass('resume', 'demo')).stderr).toContain('is running');
  expect((await first.kill(signal)).code).toBe(code);
  expect((await here.windlass('list')).stdout).toMatch(/demo +PipelineRun +Interrupted/);

  rmSync(join(here.folder, 'run.json'));
  here.write('go', '');
  const resumed = await here.windlass('resume', 'demo', '-o', 'json');
  expect(resumed.resource.status.conditions[0]).toMatchObject({ status: 'True', reason: 'Succeeded' });
  expect(here.trace()).toEqual(['first', 'early', 'held', 'held', 'late']);
  expect(resumed.lines).toContain('[second/late] kept');

  expect(await here.windlass('resume', 'demo')).toMatchObject({ code: 0, lines: [] });
});

test('a killed engine leaves no step running', async () => {
  const beat = `echo beating; while :; do echo >> ${DESK}/beats; sleep 0.01; done`;
  const here = project({ 'run.json': pipelineRun({ a: { ...atDesk, steps: { beat } } }, withDesk) });
  const run = here.startRun('run.json', '-w', 'desk=.');
  await run.printed('beating');
  await run.kill();
  const sizes = [];
  await until(
    () =>
      sizes.push(statSync(join(here.folder, 'beats'), { throwIfNoEntry: false })?.size) > 20 &&
      sizes.at(-1) === sizes.at(-20),
  );
  expect(sizes.at(-1)).toBe(sizes.at(-20));
});

test('history keeps no Secret, so resume reads it again or asks for it', async () => {
  const env = [{ name: 'TOKEN', valueFrom: { secretKeyRef: { name: 'api', key: 'token' } } }];
  const here = killable({}, { env });
  const api = JSON.stringify(secret('api', { token: 'swordfish-42' }));
  here.write('run.json', `${api}\n${readFileSync(join(here.folder, 'run.json'), 'utf8')}`);
  const first = here.startRun('run.json', '-w', 'desk=.');
  await first.printed('holding');
  await first.kill();
  const kept = readdirSync(here.home).filter((name) => name.startsWith('windlass.db'));
  expect(kept.map((name) => readFileSync(join(here.home, name), 'latin1')).join()).not.toContain('swordfish');

  rmSync(join(here.folder, 'run.json'));
  here.write('go', '');
  expect(await here.windlass('resume', 'demo')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Secret "api" is no longer'),
  });
  here.write('api.env', 'token="swordfish-42"\n');
  expect((await here.windlass('resume', 'demo', '--secret', 'api=api.env')).logs).toContain('token of 12');
});

test('taking over a killed run does not answer its approval', async () => {
  const verdict = { name: 'verdict', enum: ['yes', 'no'], valueFrom: { supplied: {} } };
  const steps = [
    [{ name: 'approve', template: 'gate' }],
    [
      {
        name: 'act',
        template: 'say',
        arguments: { parameters: [{ name: 'it', value: '{{steps.approve.outputs.parameters.verdict}}' }] },
      },
    ],
  ];
  const here = project({
    'run.json': workflow([
      { name: 'main', steps },
      { name: 'gate', suspend: {}, outputs: { parameters: [verdict] } },
      script('say', 'echo verdict={{inputs.parameters.it}}', { inputs: { parameters: [{ name: 'it' }] } }),
    ]),
  });
  const first = here.startRun('run.json');
  await first.printed("windlass resume flow approve -p 'verdict=yes|no'");
  await until(async () => (await here.windlass('get', 'flow')).stdout.includes('suspended'));
  await first.kill();

  const second = here.start(['resume', 'flow']);
  await second.printed('approve is suspended');
  expect((await here.windlass('resume', 'flow', 'approve')).stderr).toContain('add -p verdict=');
  expect((await here.windlass('resume', 'flow', 'aprove')).stderr).toContain('did you mean "approve"?');
  // As the server's `set` does.
  await withStore(async (store) => {
    const run = store.runs.find('flow');
    const gate = () => [...store.historyOf(run).nodes.values()].find(({ name }) => name === 'approve');
    store.signal(run, { kind: 'supply', node: gate().key, values: [{ name: 'verdict', value: 'yes' }] });
    await until(() => gate().supplied);
  }, here.home);
  expect((await here.windlass('resume', 'flow', 'approve')).code).toBe(0);
  expect(await second.ended).toMatchObject({ code: 0, logs: ['verdict=yes'] });
});

test('a step that starts over leaves one copy of its output where stdoutConfig says', async () => {
  const resource = pipelineRun({ a: { ...atDesk, steps: { first: 'true', second: HOLD } } }, withDesk);
  const { taskSpec } = resource.spec.pipelineSpec.tasks[0];
  taskSpec.results = [{ name: 'said' }];
  taskSpec.steps[1].stdoutConfig = { path: '$(results.said.path)' };
  resource.spec.pipelineSpec.results = [{ name: 'said', value: '$(tasks.a.results.said)' }];
  const here = project({ 'run.json': resource });
  const first = here.startRun('run.json', '-w', 'desk=.');
  await first.printed('holding');
  await first.kill();
  here.write('go', '');
  expect((await here.windlass('resume', 'demo', '-o', 'json')).resource.status.results[0].value).toBe('holding\n');
});

test('a bound folder that is gone leaves the run to be resumed later', async () => {
  const here = killable({ 'disk/kept': '' });
  const first = here.startRun('run.json', '-w', 'desk=disk');
  await first.printed('holding');
  await first.kill();
  rmSync(join(here.folder, 'disk'), { recursive: true });
  expect(await here.windlass('resume', 'demo')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('disk is gone'),
  });
  here.write('disk/go', '');
  expect((await here.windlass('resume', 'demo')).code).toBe(0);
});

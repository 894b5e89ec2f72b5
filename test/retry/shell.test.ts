import { existsSync, readdirSync } from 'node:fs';
import { beforeEach, describe, expect, test } from 'vitest';
import { pipelineRun, script, workflow } from '../support/manifests.ts';
import { machinePrograms, writeOciLayout } from '../support/oci-image.ts';
import { needsSandbox, project, runtime } from '../support/windlass.ts';
import { testShells } from './shell-contract.ts';

describe('on the host runtime', () => testShells(['--runtime', 'host'], 'any'));

describe('in the sandbox', () => {
  beforeEach((context) => needsSandbox(context));
  testShells(['--runtime', 'sandbox', '--host-tools'], 'any');

  test('an image with no shell is named, and can still run a command or be looked at through another', async () => {
    const here = project({
      'a.json': workflow([{ name: 'main', container: { image: 'bare', command: ['/bin/ls', '/none'] } }]),
    });
    const image = writeOciLayout(`${here.folder}/image`, { layers: [machinePrograms('ls')] });
    await here.windlass('run', 'a.json', '--image', `*=${image}`);
    expect(await here.windlass('shell', '@latest')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('has no shell'),
    });
    expect((await here.windlass('shell', '@latest', '--', '/bin/ls', '/bin')).stdout).toBe('ls\n');
    expect((await here.start(['shell', '@latest', '--host-tools'], { input: 'echo in' }).ended).stdout).toBe('in\n');
  });
});

const keptIn = (home) =>
  existsSync(`${home}/kept`) ? readdirSync(`${home}/kept`).flatMap((run) => readdirSync(`${home}/kept/${run}`)) : [];

test('the last ten pods that failed are kept, until a retry; any other is set up afresh', async () => {
  const items = [
    {
      name: 'each',
      template: 'fail',
      withSequence: { count: '12' },
      arguments: { parameters: [{ name: 'n', value: '{{item}}' }] },
    },
  ];
  const fail = (code) =>
    script('fail', `echo {{inputs.parameters.n}} > "$HOME/left"; exit ${code}`, {
      inputs: { parameters: [{ name: 'n' }] },
    });
  const content = (code) => workflow([{ name: 'main', steps: [items] }, fail(code)], { parallelism: 1 });
  const here = project({ 'a.json': content(1) });
  await here.run('a.json');
  expect(keptIn(here.home)).toHaveLength(10);
  const left = (node) => here.windlass('shell', 'flow', node, '--', 'sh', '-c', 'cat "$HOME/left"');
  expect((await left('each(11:11)')).stdout).toBe('11\n');
  expect(await left('each(0:0)')).toMatchObject({ code: 1, stderr: expect.stringContaining('were not kept') });
  here.write('a.json', content(0));
  expect((await here.windlass('retry', 'flow')).code).toBe(0);
  expect(keptIn(here.home)).toEqual([]);
});

test('older runs make room for the newest, and a deleted run takes its pods along', async () => {
  const here = project({
    'a.json': pipelineRun({ big: { steps: { s: 'head -c 3000000 /dev/urandom > "$HOME/big"; false' } } }),
  });
  const run = () =>
    here.start(['run', 'a.json', '--runtime', runtime, '--host-tools'], { environment: { WINDLASS_KEEP_MIB: '5' } })
      .ended;
  await run();
  await run();
  expect(keptIn(here.home)).toHaveLength(1);
  expect((await here.windlass('shell', '@latest', '--', 'sh', '-c', 'test -s "$HOME/big"')).code).toBe(0);
  await here.windlass('delete', '@latest');
  expect(keptIn(here.home)).toEqual([]);
});

test('where there is no step to open, it says why', async () => {
  const tasks = {
    ok: { steps: { s: 'true' } },
    off: { when: [{ input: 'a', operator: 'in', values: ['b'] }], steps: { s: 'true' } },
  };
  const here = project({ 'a.json': pipelineRun(tasks) });
  await here.run('a.json');
  for (const [words, why] of [
    [[], 'the run succeeded; name the task'],
    [['off'], 'no step of "off" ran'],
    [['of'], 'no task or step "of"'],
    [['ok', 'ls'], 'windlass shell RUN [NODE] [-- COMMAND...]'],
  ] as const) {
    expect(await here.windlass('shell', 'demo', ...words)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(why),
    });
  }
  await here.windlass('run', 'a.json', '--runtime', 'mock');
  expect((await here.windlass('shell', '@latest', 'ok')).stderr).toContain('the mock runtime has no shell');
});

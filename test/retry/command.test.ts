import { readFileSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { pipelineRun, script, secret, workflow } from '../support/manifests.ts';
import { bin, project, runtime } from '../support/windlass.ts';
import { spawnSync } from 'node:child_process';

const twoTasks = (second, more = {}) =>
  pipelineRun({ first: { steps: { s: 'echo one' } }, second: { runAfter: ['first'], steps: { s: second }, ...more } });
const says = (text) => expect.stringContaining(text);

test('a dry run, a faulty edit and a wrong name all leave the run as it was', async () => {
  const here = project({ 'a.json': twoTasks('false') });
  const { resource } = await here.run('a.json');
  here.write('a.json', twoTasks('echo two'));
  const stdout = 'reuse first\nrun   second: it failed, and its script changed\n';
  expect(await here.windlass('retry', 'demo', '--dry-run')).toMatchObject({ code: 0, stdout });
  expect(await here.windlass('retry', 'demo', '--from', 'frist')).toMatchObject({
    code: 2,
    stderr: says('did you mean "first"?'),
  });
  expect(await here.windlass('retry', 'demo', '-p', 'x=1')).toMatchObject({
    code: 2,
    stderr: says('no parameter "x"'),
  });
  here.write('a.json', twoTasks('echo $(tasks.nobody.results.r)'));
  expect(await here.windlass('retry', 'demo')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/^a\.json:\d+:\d+: /),
  });
  expect((await here.windlass('get', 'demo', '-o', 'json')).resource).toEqual(resource);
  expect(await here.windlass('retry', 'demo', '--as-stored')).toMatchObject({
    code: 1,
    stderr: says('second: it failed\n'),
  });
});

test('files are found from any folder; those that are gone or were piped are as stored, unless others are given', async () => {
  const here = project({ 'a.json': twoTasks('false') });
  await here.run('a.json');
  here.write('a.json', twoTasks('echo edited; false'));
  const elsewhere = spawnSync(process.execPath, [bin, 'retry', 'demo'], {
    cwd: here.home,
    env: here.env,
    encoding: 'utf8',
  });
  expect(elsewhere.stdout).toBe('[second/s] edited\n');
  rmSync(`${here.folder}/a.json`);
  expect(await here.windlass('retry', 'demo')).toMatchObject({
    logs: ['edited'],
    stderr: says('a.json is no longer there'),
  });

  await here.start(['run', '-', '--runtime', runtime, '--host-tools'], { input: JSON.stringify(twoTasks('false')) })
    .ended;
  expect(await here.windlass('retry', '@latest')).toMatchObject({
    code: 1,
    stderr: says("standard input can't be read again"),
  });
  const piped = await here.start(['retry', '@latest', '-'], { input: JSON.stringify(twoTasks('echo piped')) }).ended;
  expect(piped).toMatchObject({ code: 0, logs: ['piped'] });
});

test('a Secret that an edit adds is used, masked and never stored', async () => {
  const here = project({ 'a.json': twoTasks('false') });
  await here.run('a.json');
  const env = [{ name: 'T', valueFrom: { secretKeyRef: { name: 'new', key: 't' } } }];
  const items = [secret('new', { t: 'an-added-secret' }), twoTasks('echo $T; false', { step: { env } })];
  here.write('a.json', { apiVersion: 'v1', kind: 'List', items });
  expect((await here.windlass('retry', 'demo')).logs).toEqual(['***']);
  expect((await here.windlass('retry', 'demo', '--as-stored')).logs).toEqual(['***']);
  expect(spawnSync('grep', ['-rlF', '-D', 'skip', 'an-added-secret', here.home], { encoding: 'utf8' }).stdout).toBe('');
});

test('artifacts stay for the steps that need them, and cp gives the newest', async () => {
  const make = (text) =>
    script('make', `echo ${text} > out`, {
      outputs: { artifacts: [{ name: 'out', path: '/work/out', archive: { none: {} } }] },
    });
  const use = (code) =>
    script('use', `cat {{inputs.artifacts.in.path}}; exit ${code}`, {
      inputs: { artifacts: [{ name: 'in', path: '/in' }] },
    });
  const handing = { arguments: { artifacts: [{ name: 'in', from: '{{steps.make.outputs.artifacts.out}}' }] } };
  const main = {
    name: 'main',
    steps: [[{ name: 'make', template: 'make' }], [{ name: 'use', template: 'use', ...handing }]],
  };
  const inWork = (template) => ({ ...template, script: { ...template.script, workingDir: '/work' } });
  const content = (text, code) => workflow([main, inWork(make(text)), use(code)]);
  const here = project({ 'a.json': content('old', 1) });
  await here.run('a.json');
  here.write('a.json', content('old', 0));
  expect(await here.windlass('retry', 'flow')).toMatchObject({ code: 0, lines: ['[use] old'] });
  here.write('a.json', content('new', 0));
  expect(await here.windlass('retry', 'flow')).toMatchObject({ code: 0, lines: ['[use] new'] });
  const copied = (await here.windlass('cp', 'flow', 'got')).stdout.trim();
  expect(readFileSync(`${here.folder}/${copied}`, 'utf8')).toBe('new\n');
});

test('a time to live is named, and never makes @latest an older run', async () => {
  const living = (name, secondsAfterFailure) =>
    workflow([script('main', 'false')], { name, ttlStrategy: { secondsAfterFailure } });
  const here = project({ 'long.json': living('long', 3600), 'short.json': living('short', 0) });
  expect((await here.run('long.json')).stderr).toContain('Its time to live has it deleted in');
  expect((await here.run('short.json')).stderr).toContain("can't be retried");
  expect(await here.windlass('retry', '@latest')).toMatchObject({
    code: 2,
    stderr: says('the latest run has been deleted'),
  });
});

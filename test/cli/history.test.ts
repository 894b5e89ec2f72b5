import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pipelineRun, script, workflow } from '../support/manifests.ts';
import { needsSandbox, project } from '../support/windlass.ts';

const tasks = {
  build: { steps: { compile: 'echo built', pack: 'echo packed' } },
  test: { runAfter: ['build'], steps: { unit: 'echo red; exit 3' } },
};

test('list, get, logs and delete', async () => {
  const here = project({ 'a.json': pipelineRun(tasks) });
  const { resource } = await here.run('a.json');
  expect((await here.windlass('list')).stdout).toMatch(/^NAME .*\ndemo +PipelineRun +Failed /);
  expect((await here.windlass('get', 'demo')).stdout).toMatch(
    /✓ build .*\n {2}✗ test [^]*step test\/unit exited with code 3\n {2}\| red/,
  );
  expect((await here.windlass('get', resource.metadata.uid.slice(0, 8), '-o', 'json')).resource).toEqual(resource);

  const logsOf = async (...node) => (await here.windlass('logs', '@latest', ...node)).logs;
  expect(await Promise.all([logsOf(), logsOf('build'), logsOf('build/pack')])).toEqual([
    ['built', 'packed', 'red'],
    ['built', 'packed'],
    ['packed'],
  ]);
  expect(await here.windlass('logs', 'demo', 'biuld')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('did you mean "build"?'),
  });
  expect(await here.windlass('get', 'dmeo')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('did you mean "demo"?'),
  });

  expect((await here.windlass('delete', 'demo')).code).toBe(0);
  expect([(await here.windlass('list')).stdout, existsSync(join(here.home, 'runs', resource.metadata.uid))]).toEqual([
    '',
    false,
  ]);
});

test('a run leaves history when its time to live is over', async () => {
  const flow = (name, source) => workflow([script('main', source)], { name, ttlStrategy: { secondsAfterSuccess: 0 } });
  const here = project({ 'a.json': flow('brief', 'true'), 'b.json': flow('kept', 'false') });
  await here.run('a.json', 'b.json');
  expect(JSON.parse((await here.windlass('list', '-o', 'json')).stdout).map(({ name }) => name)).toEqual(['kept']);
});

test('cp fetches artifacts, whatever their nodes are called, and delete frees only those of its run', async (context) => {
  needsSandbox(context);
  const outputs = { artifacts: [{ name: 'report', path: '/tmp/report.txt', archive: { none: {} } }] };
  const here = project({
    'a.json': workflow([
      { name: 'main', steps: [[{ name: 'write', template: 'write', withItems: ['/../../x'] }]] },
      script('write', 'echo findings > /tmp/report.txt', { outputs }),
    ]),
  });
  const { resource: older } = await here.run('a.json');
  await here.run('a.json');
  await here.windlass('delete', older.metadata.uid);
  const [path] = (await here.windlass('cp', 'flow', 'out', '--artifact', 'report')).stdout.split('\n');
  expect([path.startsWith('out/write'), readFileSync(join(here.folder, path), 'utf8')]).toEqual([true, 'findings\n']);
  expect((await here.windlass('cp', 'flow', 'out')).stderr).toContain('is already there');

  await here.windlass('delete', '--all');
  expect(
    readdirSync(join(here.home, 'artifacts'), { recursive: true, withFileTypes: true }).filter((entry) =>
      entry.isFile(),
    ),
  ).toEqual([]);
});

test('nothing of a deleted run stays in the database', async () => {
  const here = project({ 'a.json': pipelineRun({ only: { steps: { say: 'echo regrettable' } } }) });
  await here.run('a.json');
  await here.windlass('delete', 'demo');
  expect(readFileSync(join(here.home, 'windlass.db'), 'latin1')).not.toContain('regrettable');
});

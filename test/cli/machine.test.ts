import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pipelineRun, script, workflow } from '../support/manifests.ts';
import { writeShellImage } from '../support/oci-image.ts';
import { needsSandbox, project, runtime } from '../support/windlass.ts';

const running = (name, say) => pipelineRun({ only: { steps: { say } } }, { name });

test("doctor says what works, and how to mend what doesn't", async () => {
  const here = project({ file: '' });
  const doctor = (environment) =>
    here.start(['doctor'], { environment: { DOCKER_HOST: `unix://${here.folder}/none`, ...environment } }).ended;
  const healthy = await doctor({});
  expect(healthy).toMatchObject({ code: 0, stdout: expect.stringMatching(new RegExp(`^✓ ${runtime} +works$`, 'm')) });
  expect(healthy.stdout).toMatch(/^✗ docker .*none/m);
  expect(await doctor({ WINDLASS_CACHE: 'file/cache' })).toMatchObject({
    code: 3,
    stdout: expect.stringMatching(/^✗ cache .*WINDLASS_CACHE/m),
  });
});

test("a run's first pod frees its volumes while the run waits", async (context) => {
  needsSandbox(context);
  const fill = script('fill', 'touch /data/bulky');
  fill.script.volumeMounts = [{ name: 'data', mountPath: '/data' }];
  const steps = [[{ name: 'fill', template: 'fill' }], [{ name: 'wait', template: 'wait' }]];
  const templates = [{ name: 'main', steps }, fill, { name: 'wait', suspend: {} }];
  const here = project({ 'a.json': workflow(templates, { volumes: [{ name: 'data', emptyDir: {} }] }) });
  await here.startRun('a.json').printed('is suspended');
  const left = () => spawnSync('find', [here.home, '-name', 'discarded-*', '-o', '-name', 'bulky']).stdout.toString();
  await expect.poll(left, { timeout: 30_000 }).toBe('');
});

test('prune frees what is old and finished, and nothing that a run still needs', async (context) => {
  needsSandbox(context);
  const here = project({ 'done.json': running('done', 'true'), 'busy.json': running('busy', 'echo up; sleep 600') });
  const on = (name) => [
    '--runtime',
    'sandbox',
    '--image',
    `*=${writeShellImage(join(here.folder, name), { layers: [[{ path: name }]] })}`,
  ];
  await here.windlass('run', 'done.json', ...on('idle'));
  await here.start(['run', 'busy.json', ...on('used')]).printed('] up');
  here.write('../cache/resolvers/entry', '');
  const stray = join(here.home, 'runs/stray');
  mkdirSync(stray);
  utimesSync(stray, 0, 0);

  expect((await here.windlass('prune', '--older-than', '0', '--dry-run')).stderr).toContain(
    'Would free 1 run and 1 image',
  );
  expect(existsSync(stray)).toBe(true);
  expect((await here.windlass('prune')).stderr).toContain('Freed 0 runs and 0 images');
  const { stdout, stderr } = await here.windlass('prune', '--older-than', '0');
  expect(stdout).toMatch(
    /^run done \(\w+\) deleted\n1 cached remote definition deleted\nimage \S+idle:test deleted\n$/,
  );
  expect(stderr).toMatch(/used:test is in use/);
  expect([existsSync(stray), (await here.windlass('list')).stdout]).toEqual([
    false,
    expect.stringMatching(/^NAME.*\nbusy .*\n$/),
  ]);
  expect((await here.windlass('prune', '--older-than', 'week')).code).toBe(2);
});

test('prune keeps every image while an offline run may still need one', async (context) => {
  needsSandbox(context);
  const here = project({ 'busy.json': running('busy', 'echo up; sleep 600') });
  const run = here.start([
    'run',
    'busy.json',
    '--offline',
    '--image',
    `*=${writeShellImage(join(here.folder, 'image'))}`,
  ]);
  await run.printed('] up');
  await run.kill();
  expect((await here.windlass('prune', '--older-than', '0')).stderr).toMatch(
    /Images are kept.*\nFreed 0 runs and 0 images/,
  );
});

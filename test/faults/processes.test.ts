import { once } from 'node:events';
import { createServer } from 'node:net';
import { spawnSync } from 'node:child_process';
import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { findTool } from '../../src/system/index.ts';
import { script, workflow } from '../support/manifests.ts';
import { bin, project, runtime, until } from '../support/windlass.ts';
import { killAtRandom } from './kill-at-random.ts';
import { NO_PROC, processesWith } from './leftovers.ts';

beforeEach(({ skip }) => skip(NO_PROC !== undefined, NO_PROC));

const allGone = (mark) => until(() => processesWith(mark).length === 0, `the end of all processes of ${mark}`);

test('kill -9 at random moments repeats no finished step, loses no result and leaves no process', async () => {
  const { home } = await killAtRandom({
    options: ['--runtime', runtime, '--host-tools'],
    kills: 8,
    afterKill: allGone,
  });
  expect(processesWith(home)).toEqual([]);
});

test.for([
  ['a stop', 'SIGINT', 'Failed'],
  ['a halt', 'SIGTERM', 'Interrupted'],
])('%s kills a step that ignores SIGTERM, and the children that it has set free', async ([, signal, status]) => {
  const here = project();
  const stubborn = script(
    'main',
    `trap '' TERM; export MARK=${here.home}; (nohup sleep 600 >/dev/null 2>&1 &); echo deaf; sleep 600`,
  );
  here.write('run.json', workflow([stubborn], { podSpecPatch: 'terminationGracePeriodSeconds: 1' }));
  const run = here.startRun('run.json');
  await run.printed('] deaf');
  expect((await run.kill(signal)).code).toBe(130);
  await allGone(here.home);
  expect((await here.windlass('list')).stdout).toContain(status);
});

test('what a step prints need not be text, and is stored byte for byte', async () => {
  const bytes = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));
  const octal = [...bytes].map((byte) => `\\${byte.toString(8).padStart(3, '0')}`).join('');
  const tasks = [
    [{ name: 'noise', template: 'noise' }],
    [{ name: 'after', template: 'after', when: '{{=len(steps.noise.outputs.result) > 0}}' }],
  ];
  const here = project({
    'run.json': workflow([
      { name: 'main', steps: tasks },
      script('noise', `printf '${octal}'`),
      script('after', 'echo on'),
    ]),
  });
  const ended = await here.run('run.json');
  expect([ended.code, ended.resource.status.phase, ended.lines.at(-1)]).toEqual([0, 'Succeeded', '[after] on']);
  const logs = (...args) =>
    spawnSync(process.execPath, [bin, 'logs', ...args], { env: here.env }).stdout.toString('latin1');
  const text = bytes.toString('latin1');
  expect(logs('flow', 'noise')).toBe(`[noise] ${text.replace('\n', '\n[noise] ')}\n`);
  expect(logs('--raw', 'flow', 'noise')).toBe(`${text}\n`);
});

test('git dies with the engine, though its server stays silent', async ({ skip }) => {
  skip(!findTool('git'), 'git is not installed');
  const server = createServer((socket) => socket.resume()).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const url = `http://127.0.0.1:${server.address().port}/silent.git`;
  const params = Object.entries({ url, revision: 'main', pathInRepo: 'task.yaml' }).map(([name, value]) => ({
    name,
    value,
  }));
  const spec = { taskRef: { resolver: 'git', params } };
  const here = project({ 'run.json': { apiVersion: 'tekton.dev/v1', kind: 'TaskRun', metadata: { name: 'r' }, spec } });
  const run = here.start(['run', 'run.json', '--runtime', runtime, '--host-tools'], {
    environment: { TMPDIR: here.folder },
  });
  await once(server, 'connection');
  expect(processesWith(url)).not.toEqual([]);
  await run.kill();
  await allGone(url);
});

import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { project, until } from '../support/windlass.ts';
import { heldFor, NO_ENGINE, TEST_IMAGE, testApi } from './engine.ts';

beforeEach(({ skip }) => skip(NO_ENGINE !== undefined, NO_ENGINE));

const WAITS = `echo x >> /w/starts; echo kept > /tekton/results/early; echo one; echo warned >&2; printf 'tw'
  until [ -e /w/go ]; do sleep 0.05; done
  echo o; until [ -e /w/end ]; do sleep 0.05; done
  echo three; printf last`;

function ledgersIn(home: string): string {
  const paths = readdirSync(`${home}/runs`, { recursive: true, encoding: 'utf8' });
  return paths
    .flatMap((path) => (/runtime\/container-[^/]*$/.test(path) ? readFileSync(`${home}/runs/${path}`, 'utf8') : []))
    .join('\n');
}

/** A run whose engine was killed while its first step waited, half way through a line. */
async function killedRun(more = {}) {
  const taskSpec = {
    workspaces: [{ name: 'w', mountPath: '/w' }],
    results: [{ name: 'early' }],
    steps: [
      { name: 'a', image: TEST_IMAGE, script: WAITS, stdoutConfig: { path: '/w/copy' } },
      { name: 'b', image: TEST_IMAGE, script: 'echo after' },
    ],
    ...more,
  };
  const user = project({
    'run.json': { apiVersion: 'tekton.dev/v1', kind: 'TaskRun', metadata: { name: 'r' }, spec: { taskSpec } },
    'w/starts': '',
  });
  onTestFinished(() => user.windlass('delete', '--all').then(() => undefined));
  const first = user.start(['run', 'run.json', '-w', 'w=w']);
  for (const text of ['on the docker runtime', 'one', 'warned']) await first.printed(text);
  // A kill between passing a chunk on and noting that it was would repeat the chunk.
  await until(() => /"stdout":{"bytes":6,.*"stderr":{"bytes":7,/.test(ledgersIn(user.home)));
  await first.kill();
  const read = (name: string) => readFileSync(`${user.folder}/w/${name}`, 'utf8');
  return {
    ...user,
    read,
    release: (gates = ['go', 'end']) => gates.forEach((gate) => writeFileSync(`${user.folder}/w/${gate}`, '')),
  };
}

const running = async (home: string) => (await heldFor(home)).filter(({ State }) => State === 'running');

test.each(['still running', 'already ended'])('a step that is %s is adopted, with each line once', async (state) => {
  const { start, windlass, home, read, release } = await killedRun();
  if (state === 'already ended') {
    release();
    await until(async () => (await running(home)).length === 0);
  }
  const second = start(['resume', 'r', '-o', 'json']);
  release(['go']);
  await second.printed('two');
  release();
  const { code, logs, resource } = await second.ended;
  expect({ code, logs }).toEqual({ code: 0, logs: ['two', 'three', 'last', 'after'] });
  expect(resource.status.results).toMatchObject([{ name: 'early', value: 'kept\n' }]);
  expect([read('starts'), read('copy')]).toEqual(['x\n', 'one\ntwo\nthree\nlast']);
  expect((await windlass('logs', 'r')).logs.toSorted()).toEqual(['after', 'last', 'one', 'three', 'two', 'warned']);
  expect(await heldFor(home)).toEqual([]);
});

test('a sidecar is adopted along with its step', async () => {
  const script = 'echo x >> /w/sidecar; exec sleep 600';
  const { windlass, home, read, release } = await killedRun({ sidecars: [{ name: 's', image: TEST_IMAGE, script }] });
  release();
  expect((await windlass('resume', 'r')).code).toBe(0);
  expect([read('starts'), read('sidecar')]).toEqual(['x\n', 'x\n']);
  expect(await heldFor(home)).toEqual([]);
});

test('a step that its engine killed on the way down runs again', async () => {
  const { windlass, home, read, release } = await killedRun();
  const [{ Id }] = await running(home);
  await (await testApi()).json(`POST /containers/${Id}/kill`);
  await until(async () => (await running(home)).length === 0);
  release();
  expect((await windlass('resume', 'r')).code).toBe(0);
  expect(read('starts')).toBe('x\nx\n');
});

test('deleting an unfinished run removes its containers, whichever engine is current', async () => {
  const { start, home } = await killedRun();
  expect(await running(home)).toHaveLength(1);
  const deleted = await start(['delete', 'r'], { environment: { DOCKER_HOST: `unix://${home}/none.sock` } }).ended;
  expect(deleted).toMatchObject({ code: 0, stdout: 'r deleted\n' });
  expect(await heldFor(home)).toEqual([]);
});

test('terminating a run whose engine was killed ends its containers at once', async () => {
  const { windlass, home, read } = await killedRun();
  expect((await windlass('terminate', 'r')).code).toBe(0);
  expect(await heldFor(home)).toEqual([]);
  expect((await windlass('resume', 'r')).code).not.toBe(0);
  expect(read('starts')).toBe('x\n');
});

test('resuming on another runtime says that the step runs again', async () => {
  const { start, home } = await killedRun();
  const resumed = start(['resume', 'r', '--runtime', 'sandbox', '--offline']);
  expect((await resumed.ended).stderr).toContain("can't adopt the containers");
  expect(await heldFor(home)).toEqual([]);
});

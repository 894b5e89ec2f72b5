import { expect, test } from 'vitest';
import { inTurn, nodeOf, serving, shell, workflow } from '../support/server.ts';
import { project, until } from '../support/windlass.ts';

const secret = (namespace: string) =>
  JSON.stringify({
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name: 'key', namespace },
    stringData: { value: `secret-of-${namespace}` },
  });
const env = [{ name: 'KEY', valueFrom: { secretKeyRef: { name: 'key', key: 'value' } } }];
const last = { name: 'last', container: { image: 'alpine', command: ['sh', '-c', 'echo $KEY ${KEY#secret-}'], env } };
const templates = [inTurn('first', 'gate', 'last'), shell('first', 'echo once'), { name: 'gate', suspend: {} }, last];

test.each([
  ['SIGTERM', 0],
  ['SIGKILL', null],
] as const)('after %s, the next server resumes its runs with their Secrets', async (signal, code) => {
  const here = project({ 'secrets.yaml': `${secret('a')}\n---\n${secret('b')}\n` });
  const before = await serving(here, ['secrets.yaml']);
  await before.api('POST', 'workflows/b', workflow('job', templates));
  await before.api('POST', 'workflows/b', workflow('busy', [shell('main', 'echo begun; sleep 600')]));
  await before.when('workflows/b/job', (run) => nodeOf(run, 'gate'));
  const following = before.stream('workflows/b/busy/log?logOptions.follow=true');
  expect((await following.next()).value.content).toBe('begun');
  expect(await here.start(['serve', '--port', '0']).ended).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('another server'),
  });
  expect((await before.kill(signal)).code).toBe(code);
  expect((await here.windlass('list')).stdout.match(/Interrupted/g)).toHaveLength(2);

  const { api, logs, finished } = await serving(here, ['secrets.yaml']);
  await until(async () => (await logs('workflows/b/busy/log')).length === 2);
  // The command line reaches a server's runs too.
  expect((await here.windlass('terminate', 'busy')).code).toBe(0);
  expect((await finished('workflows/b/busy')).status.phase).toBe('Failed');
  await api('PUT', 'workflows/b/job/resume', {});
  expect(await logs('workflows/b/job/log?logOptions.follow=true')).toEqual(['once', '*** of-b']);
});

test("a run of the command line is left alone until it is asked for, and is then the server's", async () => {
  const typed = { apiVersion: 'argoproj.io/v1alpha1', kind: 'Workflow', ...workflow('typed', templates).workflow };
  const here = project({ 'run.yaml': typed, 'secret.yaml': secret('default') });
  const run = here.startRun('run.yaml', 'secret.yaml');
  await run.printed('windlass resume');
  await run.kill();

  const { api, logs } = await serving(here);
  expect((await here.windlass('list')).stdout).toContain('Interrupted');
  await api('PUT', 'workflows/default/typed/resume', {});
  expect(await logs('workflows/default/typed/log?logOptions.follow=true')).toEqual(['once', '*** of-default']);
});

test('--jobs is one limit for all runs', async () => {
  const { api, finished, logs } = await serving(project(), ['--jobs', '1']);
  const names = ['a', 'b', 'c'];
  const timed = [shell('main', 'date +%s%N; sleep 0.1; date +%s%N')];
  await Promise.all(names.map((name) => api('POST', 'workflows/n', workflow(name, timed))));
  await Promise.all(names.map((name) => finished(`workflows/n/${name}`)));
  const spans = await Promise.all(names.map((name) => logs(`workflows/n/${name}/log`)));
  const times = spans.sort(([a], [b]) => a.localeCompare(b)).flat();
  expect(times).toHaveLength(6);
  expect(times).toEqual(times.toSorted());
});

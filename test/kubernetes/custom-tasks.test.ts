import { beforeAll, expect, test, vi } from 'vitest';
import { clusterAccess } from '../../src/kubernetes/index.ts';
import { tekton } from '../../src/tekton/index.ts';
import { runAsOnCluster } from '../support/cluster-run.ts';
import { kubeconfig, useCluster } from '../support/cluster.ts';
import { ensureDefinitions } from './definitions.ts';

const cluster = useCluster('kubeapi-custom');
beforeAll(async () => kubeconfig && ensureDefinitions(cluster.client));

const access = () => clusterAccess(cluster.client, cluster.namespace);

function start(name: string, { timeout = '1h', ...options } = {}) {
  const yaml = `
apiVersion: tekton.dev/v1
kind: PipelineRun
metadata: {name: "${name}"}
spec:
  params: [{name: who, value: me}]
  pipelineSpec:
    tasks:
      - name: ask
        taskRef: {apiVersion: example.dev/v1, kind: Approval, name: gate}
        params: [{name: from, value: $(params.who)}, {name: list, value: [a, b]}]
        timeout: ${timeout}
        retries: 1
      - name: use
        params: [{name: said, value: $(tasks.ask.results.answer)}]
        taskSpec:
          steps: [{image: i, command: [echo, $(params.said)]}]`;
  return runAsOnCluster(yaml, { world: { cluster: access() }, namespace: cluster.namespace, ...options });
}

const asked = (name: string) => vi.waitFor(() => access().customRuns.get(`${name}-ask`), 30_000);
const answer = (name: string, status: string, more = {}) =>
  access().customRuns.patch(
    `${name}-ask`,
    { status: { conditions: [{ type: 'Succeeded', status, reason: 'Decided', message: 'so be it' }], ...more } },
    { subresource: 'status' },
  );

test('another controller gets the params, and its results go on to the next task', async () => {
  const running = start('yes');
  expect(await asked('yes')).toMatchObject({
    metadata: { labels: { 'tekton.dev/pipelineRun': 'yes', 'tekton.dev/pipelineTask': 'ask' } },
    spec: {
      customRef: { apiVersion: 'example.dev/v1', kind: 'Approval', name: 'gate' },
      params: [
        { name: 'from', value: 'me' },
        { name: 'list', value: ['a', 'b'] },
      ],
      timeout: '1h0m0s',
      retries: 1,
    },
  });
  await answer('yes', 'True', { results: [{ name: 'answer', value: 'go-on' }] });
  const { outcome, plans, identity, history } = await running;
  expect(outcome.phase).toBe('succeeded');
  expect(JSON.stringify(plans[0].containers[0].command)).toContain('go-on');
  const [reference] = tekton.status(identity, history).status.childReferences;
  expect(reference).toMatchObject({ apiVersion: 'tekton.dev/v1beta1', kind: 'CustomRun', name: 'yes-ask' });
});

test.each([
  ['refused', (name: string) => answer(name, 'False'), 'so be it'],
  ['deleted', (name: string) => access().customRuns.delete(`${name}-ask`), 'was deleted'],
])('one that is %s fails the pipeline', async (name, act, message) => {
  const running = start(name);
  await asked(name);
  await act(name);
  const { outcome, plans, history } = await running;
  expect([outcome.phase, plans]).toEqual(['failed', []]);
  expect(history.root.children[0].outcome.message).toContain(message);
});

test('cancelling the run cancels it', async () => {
  let deliver;
  const running = start('cancel', { signals: (send) => (deliver = send) });
  await asked('cancel');
  deliver({ kind: 'terminate' });
  expect((await running).outcome.result.reason).toBe('Cancelled');
  expect((await asked('cancel')).spec.status).toBe('RunCancelled');
});

test('one that nobody answers times out', async () => {
  const { history } = await start('late', { timeout: '1s' });
  expect(history.root.children[0].outcome.result.reason).toBe('CustomRunTimedOut');
  expect((await asked('late')).spec.status).toBe('RunCancelled');
});

test('a halt leaves it be, and the next engine takes its answer', async () => {
  const [halt, journal] = [new AbortController(), []];
  const first = start('halt', { halt: halt.signal, journal });
  const { uid } = (await asked('halt')).metadata;
  halt.abort(new Error('halted'));
  await expect(first).rejects.toThrow('halted');
  await answer('halt', 'True', { results: [{ name: 'answer', value: 'x' }] });
  expect((await start('halt', { journal })).outcome.phase).toBe('succeeded');
  expect(await asked('halt')).toSatisfy(({ metadata, spec }) => metadata.uid === uid && spec.status === undefined);
});

test('a task that starts anew, as after a retry, asks again and does not take the old answer', async () => {
  const first = start('again');
  const { uid } = (await asked('again')).metadata;
  await answer('again', 'False');
  expect((await first).outcome.phase).toBe('failed');

  const second = start('again');
  await vi.waitFor(async () => expect((await asked('again')).metadata.uid).not.toBe(uid), 30_000);
  await answer('again', 'True', { results: [{ name: 'answer', value: 'x' }] });
  expect((await second).outcome.phase).toBe('succeeded');
});

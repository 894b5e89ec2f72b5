// The controller behind a proxy that breaks on demand, and beside a rival. Its runs wait for gates and need no pods.
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import { request } from 'node:https';
import type { AddressInfo } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { readHistory } from '../../src/controller/index.ts';
import { readKubeconfig } from '../../src/kubernetes/index.ts';
import { eventually, inTurn, nodeOf, pausing, workflowOf } from '../support/cluster-runs.ts';
import { kubeconfig } from '../support/cluster.ts';
import { useController } from '../support/controller.ts';

const { cluster, start, of, when, create, ended, run, eventsOf } = useController('controller-recovery');

type Fault = 'cut' | 'lose the answer' | number | undefined;

async function faultyProxy() {
  const { server: address, ca } = await readKubeconfig({ path: kubeconfig });
  const open = new Set<ServerResponse>();
  const proxy = {
    url: '',
    fault: (_line: string): Fault => undefined,
    cutAll: () => open.forEach((each) => each.destroy()),
  };
  const server = createServer((incoming, response) => {
    const { method, url, headers } = incoming;
    const fault = proxy.fault(`${method} ${url}`);
    if (fault === 'cut') return void response.destroy();
    if (typeof fault === 'number')
      return void response.writeHead(fault).end(JSON.stringify({ kind: 'Status', code: fault }));
    const outgoing = request(
      `${address}${url}`,
      { method, ca, headers: { ...headers, host: new URL(address).host } },
      (answer) => {
        if (fault) return void response.destroy();
        response.writeHead(answer.statusCode!, answer.headers).flushHeaders();
        answer.on('error', () => response.destroy()).pipe(response);
      },
    );
    open.add(response.on('close', () => (open.delete(response), outgoing.destroy())));
    incoming.pipe(outgoing.on('error', () => response.destroy()));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return Object.assign(proxy, { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` });
}

async function started(flags: string[], server?: string) {
  const controller = await start(flags, server);
  onTestFinished(async () => {
    await controller.stop('SIGTERM');
  });
  return controller;
}

const QUICK = workflowOf([inTurn('a', 'b'), pausing('a', '1ms'), pausing('b', '1ms')]);
const gated = (more = {}) => workflowOf([inTurn('gate'), pausing('gate')], more);
const atGate = (name: string) => when('Workflow', name, (workflow) => nodeOf(workflow, 'gate'));
async function release(name: string) {
  const { id } = nodeOf(await atGate(name), 'gate');
  await of('Workflow').patch(name, { status: { nodes: { [id]: { phase: 'Succeeded' } } } });
}

test('what happened during an outage is caught up with, through 410s, 429s and 500s', async () => {
  const proxy = await faultyProxy();
  const controller = await started(['--lease-seconds', '120'], proxy.url);
  await create('Workflow', 'before', { spec: gated() });
  await atGate('before');
  proxy.fault = () => 'cut';
  proxy.cutAll();
  await of('Workflow').patch('before', { spec: { shutdown: 'Stop' } });
  await create('Workflow', 'during', { spec: QUICK });
  await controller.said('a watch failed, and will be tried again');
  const [onWatch, onOthers] = [
    [429, 410],
    [500, 429],
  ];
  proxy.fault = (line) =>
    line.includes('/workflows?') ? (line.includes('watch=') ? onWatch : onOthers).shift() : undefined;
  expect((await ended('Workflow', 'during')).status.phase).toBe('Succeeded');
  expect((await ended('Workflow', 'before')).status.message).toContain('Stop');
  expect([onWatch, onOthers, (await controller.get('/readyz')).status]).toEqual([[], [], 200]);
});

test("a commit whose answer is lost counts once, and a run that can't commit holds up no other", async () => {
  const proxy = await faultyProxy();
  const controller = await started([], proxy.url);
  let commits = 0;
  proxy.fault = (line) => (/^POST .*journalsegments/.test(line) && commits++ % 2 === 0 ? 'lose the answer' : undefined);
  const workflow = await run('Workflow', 'lossy', QUICK);
  expect([workflow.status.phase, commits > 2]).toEqual(['Succeeded', true]);
  expect(controller.log.filter(({ level }) => level === 'error')).toEqual([]);
  expect((await readHistory(cluster.client, workflow)).nodes.size).toBe(4);

  proxy.fault = (line) => (line.includes('/workflowtemplates/barred') ? 403 : undefined);
  await create('WorkflowTemplate', 'barred', { spec: QUICK });
  await create('Workflow', 'stuck', { spec: { workflowTemplateRef: { name: 'barred' } } });
  await eventually(async () => (await eventsOf('stuck')).some(({ reason }) => reason === 'HeldUp'));
  expect((await run('Workflow', 'free', QUICK)).status.phase).toBe('Succeeded');
  proxy.fault = () => undefined;
  expect((await ended('Workflow', 'stuck')).status.phase).toBe('Succeeded');
});

test('a release that the watch has not brought is not overwritten by the next status', async () => {
  const proxy = await faultyProxy();
  await started(['--lease-seconds', '120'], proxy.url);
  const steps = [['gate', 'timer'].map((name) => ({ name, template: name }))];
  await create('Workflow', 'unheard', {
    spec: workflowOf([{ name: 'main', steps }, pausing('gate'), pausing('timer', '4s')]),
  });
  await atGate('unheard');
  proxy.fault = (line) => (line.includes('/workflows?') ? 'cut' : undefined);
  proxy.cutAll();
  await release('unheard');
  await when('Workflow', 'unheard', (workflow) => nodeOf(workflow, 'timer').phase === 'Succeeded');
  expect((await ended('Workflow', 'unheard')).status.phase).toBe('Succeeded');
});

test('the status shows nothing that the journal lacks', async () => {
  const proxy = await faultyProxy();
  await started([], proxy.url);
  // The second commit asks for a status, and the third is held up until after that is due.
  let [commits, heldUntil] = [0, 0];
  proxy.fault = (line) => {
    if (!/^POST .*journalsegments/.test(line)) return;
    if (++commits === 3) heldUntil = Date.now() + 1500;
    return Date.now() < heldUntil ? 503 : undefined;
  };
  const spec = workflowOf([inTurn('a', 'b', 'gate'), pausing('a', '100ms'), pausing('b', '100ms'), pausing('gate')]);
  await create('Workflow', 'ahead', { spec });
  const { nodes } = await readHistory(cluster.client, await atGate('ahead'));
  expect([...nodes.values()].map(({ name }) => name)).toContain('gate');
  await release('ahead');
  await ended('Workflow', 'ahead');
});

test('a leader that loses its Lease stops writing, and the next one knows who holds which lock', async () => {
  const proxy = await faultyProxy();
  const first = await started(['--lease-seconds', '8'], proxy.url);
  await create('ConfigMap', 'limits', { data: { n: '1' } });
  const synchronization = { semaphores: [{ configMapKeyRef: { name: 'limits', key: 'n' } }] };
  await create('Workflow', 'z-holder', { spec: gated({ synchronization }) });
  await atGate('z-holder');
  await create('Workflow', 'a-waiter', { spec: gated({ synchronization, priority: 9 }) });
  await when('Workflow', 'a-waiter', ({ status }) => status?.message?.includes('limits/n'));
  const second = await started(['--lease-seconds', '8']);
  expect(await second.metrics()).toContain('windlass_leader 0');

  const afterwards: string[] = [];
  proxy.fault = (line) => (line.includes('/leases') ? 'cut' : undefined);
  await first.said('this replica no longer leads');
  proxy.fault = (line) => (line.includes('/leases') ? 'cut' : void afterwards.push(line));
  await second.said('this replica leads');
  await run('Workflow', 'under-second', QUICK);
  expect(nodeOf(await of('Workflow').get('a-waiter'), 'gate')).toBeUndefined();
  await release('z-holder');
  await release('a-waiter');
  expect([(await ended('Workflow', 'a-waiter')).status.phase, afterwards]).toEqual(['Succeeded', []]);
});

test('time without a controller counts towards a deadline, and a run whose journal was damaged says so', async () => {
  const first = await started([]);
  await create('Workflow', 'timed', { spec: gated({ activeDeadlineSeconds: 8 }) });
  const { metadata } = await create('Workflow', 'damaged', { spec: gated() });
  await Promise.all([atGate('timed'), atGate('damaged')]);
  expect(await first.stop('SIGTERM')).toEqual([0, null]);
  await of('JournalSegment').patch(`${metadata.uid}-00000000`, { data: 'AAAA' });
  await delay(8000);
  await started([]);
  const timed = await ended('Workflow', 'timed');
  expect(timed.status).toMatchObject({ phase: 'Failed', message: expect.stringContaining('deadline') });
  expect((await readHistory(cluster.client, timed)).downtimeMs).toBe(0);
  expect((await ended('Workflow', 'damaged')).status).toMatchObject({
    phase: 'Error',
    message: expect.stringContaining("can't be read"),
  });
});

import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import { beforeAll, describe, test } from 'vitest';
import { readJournal } from '../../src/controller/journal/segments.ts';
import { BUSYBOX, eventually, inTurn, nodeOf, pausing, shell, workflowOf } from '../support/cluster-runs.ts';
import { kubeconfig } from '../support/cluster.ts';
import { useController } from '../support/controller.ts';

const { cluster, start, of, when, create, ended, run, gone, podsOf, logsOf, eventsOf } =
  useController('controller-argo');
let controller: Awaited<ReturnType<typeof start>>;
beforeAll(async () => {
  if (kubeconfig !== '') controller = await start(['--allow-network', '127.0.0.1']);
});

const submit = (name: string, spec: object, metadata = {}) => create('Workflow', name, { spec }, metadata);
const patch = (name: string, changes: object) => of('Workflow').patch(name, changes);
const reaches = (name: string, node: string, phase = 'Running') =>
  when('Workflow', name, (workflow) => nodeOf(workflow, node)?.phase === phase);
/** As `argo resume` does. */
const release = async (name: string, node: string, more = {}) => {
  const { id } = nodeOf(await reaches(name, node), node);
  await patch(name, { status: { nodes: { [id]: { phase: 'Succeeded', ...more } } } });
};
const parameter = (name: string, value: string) => ({ parameters: [{ name, value }] });

describe.concurrent('a Workflow', { timeout: 240_000 }, () => {
  test("gets upstream's status, labels and events, and its pods and journal go with it", async ({ expect }) => {
    const spec = workflowOf([shell('main', 'echo hello')]);
    await submit('plain', spec);
    const workflow = await ended('Workflow', 'plain');
    expect(workflow).toMatchObject({
      metadata: { labels: { 'workflows.argoproj.io/phase': 'Succeeded', 'workflows.argoproj.io/completed': 'true' } },
      status: { phase: 'Succeeded', progress: '1/1', nodes: { plain: { type: 'Pod', outputs: { exitCode: '0' } } } },
    });
    expect(await logsOf(workflow)).toBe('hello\n');
    expect(await podsOf(workflow)).toMatchObject([
      {
        metadata: {
          labels: { 'workflows.argoproj.io/workflow': 'plain' },
          ownerReferences: [{ uid: workflow.metadata.uid }],
        },
      },
    ]);
    await eventually(async () => (await eventsOf('plain')).some(({ reason }) => reason === 'WorkflowSucceeded'));
    await of('Workflow').delete('plain');
    const labelSelector = `windlass.dev/run=${workflow.metadata.uid}`;
    await eventually(
      async () => (await of('JournalSegment').list({ labelSelector })).length + (await podsOf(workflow)).length === 0,
    );
  });

  test('has its disruption budget from the first pod until the end', async ({ expect }) => {
    const templates = [inTurn('work', 'gate'), shell('work', 'true'), pausing('gate')];
    await submit('budgeted', workflowOf(templates, { podDisruptionBudget: { minAvailable: 9 } }));
    await reaches('budgeted', 'gate');
    expect(await of('PodDisruptionBudget').get('budgeted')).toMatchObject({ spec: { minAvailable: 9 } });
    await release('budgeted', 'gate');
    await gone('PodDisruptionBudget', 'budgeted');
  });

  test("that is invalid fails with the checker's message", async ({ expect }) => {
    const { status } = await run('Workflow', 'invalid', workflowOf([shell('main', 'echo {{inputs.parameters.nope}}')]));
    expect(status).toMatchObject({
      phase: 'Failed',
      message: expect.stringMatching(/^invalid spec: Workflow\/invalid:\d+:\d+: .*nope/),
    });
  });

  test('keeps the template that it started with, and fetches what only the run could name', async ({ expect }) => {
    const fromConfig = {
      name: 'wait',
      valueFrom: { configMapKeyRef: { name: '{{inputs.parameters.from}}', key: 'k' } },
    };
    const timed = pausing('timed', '{{inputs.parameters.wait}}', {
      inputs: { parameters: [{ name: 'from' }, fromConfig] },
    });
    const gate = pausing('gate', undefined, {
      outputs: { parameters: [{ name: 'from', valueFrom: { supplied: {} } }] },
    });
    const steps = [
      [{ name: 'gate', template: 'gate' }],
      [{ name: 'timed', template: 'timed', arguments: parameter('from', '{{steps.gate.outputs.parameters.from}}') }],
    ];
    await submit('pinned', { workflowTemplateRef: { name: 'late' } });
    await create('WorkflowTemplate', 'late', { spec: workflowOf([{ name: 'main', steps }, gate, timed]) });
    await reaches('pinned', 'gate');
    await of('WorkflowTemplate').delete('late');
    await create('ConfigMap', 'named-late', { data: { k: '1ms' } });
    await release('pinned', 'gate', { outputs: parameter('from', 'named-late') });
    const workflow = await ended('Workflow', 'pinned');
    expect(workflow.status.phase).toBe('Succeeded');
    expect(nodeOf(workflow, 'timed').inputs.parameters).toContainEqual({ name: 'wait', value: '1ms' });
  });

  test('is suspended and resumed by its spec, which leaves its waiting nodes waiting', async ({ expect }) => {
    await submit(
      'held',
      workflowOf([inTurn('gate', 'last'), pausing('gate'), pausing('last', '0')], { suspend: true }),
    );
    expect((await when('Workflow', 'held', ({ status }) => status)).status.nodes).toEqual({});
    await patch('held', { spec: { suspend: null } });
    await reaches('held', 'gate');
    await patch('held', { spec: { suspend: true } });
    await patch('held', { spec: { suspend: false } });
    await patch('held', { spec: { suspend: true } });
    await delay(1500);
    expect(nodeOf(await of('Workflow').get('held'), 'gate').phase).toBe('Running');
    await release('held', 'gate');
    expect(nodeOf(await when('Workflow', 'held', (now) => nodeOf(now, 'gate').finishedAt), 'last')).toBeUndefined();
    await patch('held', { spec: { suspend: false } });
    expect((await ended('Workflow', 'held')).status.phase).toBe('Succeeded');
  });

  test.for([
    ['Stop', 'Succeeded'],
    ['Terminate', undefined],
  ] as const)('ends on shutdown: %s', async ([shutdown, exitPhase], { expect }) => {
    const name = shutdown.toLowerCase();
    await submit(name, workflowOf([pausing('main'), pausing('bye', '0')], { onExit: 'bye' }));
    await reaches(name, name);
    await patch(name, { spec: { shutdown } });
    const workflow = await ended('Workflow', name);
    expect(workflow.status).toMatchObject({ phase: 'Failed', message: `Stopped with strategy '${shutdown}'` });
    expect(nodeOf(workflow, `${name}.onExit`)?.phase).toBe(exitPhase);
  });

  test('is retried from its failed node, with the parameters that it has by then', async ({ expect }) => {
    const templates = [
      inTurn('first', 'check'),
      shell('first', 'echo once'),
      shell('check', 'exit {{workflow.parameters.code}}'),
    ];
    const failed = await run('Workflow', 'again', workflowOf(templates, { arguments: parameter('code', '1') }));
    expect(failed.status.phase).toBe('Failed');
    await patch('again', {
      spec: { arguments: parameter('code', '0') },
      status: { phase: 'Running', finishedAt: null },
    });
    const workflow = await when('Workflow', 'again', ({ status }) => status.phase === 'Succeeded');
    expect(nodeOf(workflow, 'first')).toEqual(nodeOf(failed, 'first'));
    expect(await logsOf(workflow)).toBe('once\n');
  });

  test('that is deleted keeps its mutex until its pod is gone', async ({ expect }) => {
    const synchronization = { mutexes: [{ name: 'one' }] };
    const holder = await submit(
      'holder',
      workflowOf([shell('main', 'trap exit TERM; sleep 600 & wait')], { synchronization }),
    );
    await reaches('holder', 'holder');
    await submit('waiter', workflowOf([pausing('main', '0')], { synchronization }));
    await when('Workflow', 'waiter', ({ status }) => status?.message?.includes('Mutex/one'));
    await of('Workflow').delete('holder');
    expect((await ended('Workflow', 'waiter')).status.phase).toBe('Succeeded');
    expect((await podsOf(holder)).filter(({ status }) => status.phase === 'Running')).toEqual([]);
  });

  test("that waits for a semaphore goes on when the semaphore's ConfigMap makes room", async ({ expect }) => {
    await create('ConfigMap', 'throttle', { data: { n: '0' } });
    const synchronization = { semaphores: [{ configMapKeyRef: { name: 'throttle', key: 'n' } }] };
    await submit('throttled', workflowOf([pausing('main', '0')], { synchronization }));
    await when('Workflow', 'throttled', ({ status }) => status?.message?.includes('throttle/n'));
    await of('ConfigMap').patch('throttle', { data: { n: '1' } });
    expect((await ended('Workflow', 'throttled')).status.phase).toBe('Succeeded');
  });

  test('is answered from a cache that an earlier one filled, but writes to no other ConfigMap', async ({ expect }) => {
    const memoized = (name: string) =>
      workflowOf([pausing('main', '0', { memoize: { key: 'a/b', cache: { configMap: { name } } } })]);
    const hitOf = async (name: string, cache: string) =>
      nodeOf(await run('Workflow', name, memoized(cache)), name).memoizationStatus.hit;
    expect([await hitOf('memo-1', 'cache'), await hitOf('memo-2', 'cache')]).toEqual([false, true]);
    await create('ConfigMap', 'settings', { data: { a: 'b' } });
    expect(await hitOf('memo-3', 'settings')).toBe(false);
    expect((await of('ConfigMap').get('settings')).data).toEqual({ a: 'b' });
  });

  test('has its pods and claims collected, and then itself', async ({ expect }) => {
    const claim = {
      metadata: { name: 'work' },
      spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Mi' } } },
    };
    const volumeMounts = [{ name: 'work', mountPath: '/work' }];
    const kept = { name: 'kept', container: { image: BUSYBOX, command: ['true'], volumeMounts } };
    const podGC = { strategy: 'OnPodSuccess', deleteDelayDuration: '0s', labelSelector: { matchLabels: { gc: 'me' } } };
    const templates = [inTurn('swept', 'kept'), shell('swept', 'true', { metadata: { labels: { gc: 'me' } } }), kept];
    const workflow = await run('Workflow', 'tidy', workflowOf(templates, { podGC, volumeClaimTemplates: [claim] }));
    expect(workflow.status.phase).toBe('Succeeded');
    await eventually(
      async () => (await of('PersistentVolumeClaim').list()).length === 0 && (await podsOf(workflow)).length === 1,
    );
    expect((await podsOf(workflow))[0].metadata.name).toContain('kept');
    await submit('brief', workflowOf([pausing('main', '0')], { ttlStrategy: { secondsAfterSuccess: 1 } }));
    await gone('Workflow', 'brief');
  });

  test('that is finished, begun elsewhere or of another instance is left alone', async ({ expect }) => {
    const spec = workflowOf([pausing('main', '0')]);
    const others = await Promise.all([
      create('Workflow', 'old', { spec, status: { phase: 'Failed', startedAt: '2020-01-01T00:00:00Z' } }),
      create('Workflow', 'theirs', { spec, status: { phase: 'Running', startedAt: '2020-01-01T00:00:00Z' } }),
      submit('other', spec, { labels: { 'workflows.argoproj.io/controller-instanceid': 'blue' } }),
    ]);
    // A copy of a run that expired long ago must not expire by that.
    const stale = { annotations: { 'windlass.dev/expires-at': '2020-01-01T00:00:00Z' } };
    await submit('copy', spec, stale);
    await ended('Workflow', 'copy');
    await run('Workflow', 'after-them', spec);
    expect((await of('Workflow').get('copy')).metadata.annotations ?? {}).not.toHaveProperty([
      'windlass.dev/expires-at',
    ]);
    for (const { metadata } of others)
      expect((await of('Workflow').get(metadata.name)).metadata.resourceVersion).toBe(metadata.resourceVersion);
  });

  test('shows its metrics, the realtime ones while it runs', async ({ expect }) => {
    const labels = [{ key: 'status', value: '{{status}}' }];
    const gauge = { name: 'age', help: 'Age', gauge: { realtime: true, value: '{{workflow.duration}}' } };
    const ofGate = [
      { name: 'answers', help: 'Sum', labels, counter: { value: '{{outputs.parameters.n}}' } },
      { name: 'failures', help: 'Never', when: '{{status}} == Failed', counter: { value: '1' } },
      { name: 'waits', help: 'Waits', histogram: { buckets: [0.001, 1000], value: '{{duration}}' } },
    ];
    const outputs = { parameters: [{ name: 'n', valueFrom: { supplied: {} } }] };
    await submit(
      'measured',
      workflowOf([inTurn('gate'), pausing('gate', undefined, { outputs, metrics: { prometheus: ofGate } })], {
        metrics: { prometheus: [gauge] },
      }),
    );
    await reaches('measured', 'gate');
    const age = async () => Number(/^argo_workflows_age (.*)/m.exec(await controller.metrics())?.[1]);
    const first = await age();
    await eventually(async () => (await age()) > first);
    await release('measured', 'gate', { outputs: parameter('n', '7') });
    await ended('Workflow', 'measured');
    const text = await controller.metrics();
    expect(text).toContain('argo_workflows_answers{status="Succeeded"} 7');
    expect(text).toMatch(/waits_bucket\{le="0.001"\} 0\n.*waits_bucket\{le="1000"\} 1/);
    expect(text).not.toContain('argo_workflows_failures');
    expect(text).toContain('windlass_leader 1');
  });

  test('sends a Secret in an http template only if its ServiceAccount may read it, and journals none', async ({
    expect,
    onTestFinished,
  }) => {
    const heard: unknown[] = [];
    const server = createServer((request, response) => response.end(String(heard.push(request.headers['x-token']))));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close());
    await create('Secret', 'token', { stringData: { token: 'sesame-sesame' } });
    await create('ServiceAccount', 'caller');
    await create('Role', 'caller', { rules: [{ apiGroups: [''], resources: ['secrets'], verbs: ['get'] }] });
    const subjects = [{ kind: 'ServiceAccount', name: 'caller', namespace: cluster.namespace }];
    await create('RoleBinding', 'caller', { roleRef: { kind: 'Role', name: 'caller' }, subjects });
    const headers = [{ name: 'x-token', valueFrom: { secretKeyRef: { name: 'token', key: 'token' } } }];
    const templates = [
      { name: 'main', http: { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`, headers } },
    ];

    const refused = await run('Workflow', 'http-default', workflowOf(templates));
    expect(refused.status).toMatchObject({ phase: 'Failed', message: expect.stringContaining('forbidden') });
    const allowed = await run('Workflow', 'http-caller', workflowOf(templates, { serviceAccountName: 'caller' }));
    expect([allowed.status.phase, heard]).toEqual(['Succeeded', ['sesame-sesame']]);
    const journal = JSON.stringify(await readJournal(cluster.client, allowed));
    expect(journal).toContain('x-token');
    for (const form of ['sesame-sesame', btoa('sesame-sesame')]) expect(journal).not.toContain(form);
  });

  test('has its artifacts removed before its deletion goes through', async ({ expect, onTestFinished }) => {
    const heard: string[] = [];
    const server = createServer((request, response) => {
      heard.push(`${request.method} ${request.url?.split('?')[0]}`);
      request
        .resume()
        .on('end', () => response.end(request.method === 'GET' ? '<ListBucketResult></ListBucketResult>' : ''));
    });
    // Pods reach the testbed's own processes at this address.
    await once(server.listen(0, '10.96.0.1'), 'listening');
    onTestFinished(() => void server.close());
    const gc = await start(['--instance-id', 'gc', '--allow-network', '10.96.0.1']);
    await create('Secret', 's3', { stringData: { id: 'id', key: 'key' } });
    const login = { accessKeySecret: { name: 's3', key: 'id' }, secretKeySecret: { name: 's3', key: 'key' } };
    const s3 = {
      endpoint: `10.96.0.1:${(server.address() as AddressInfo).port}`,
      insecure: true,
      region: 'r',
      bucket: 'b',
      key: 'out.tgz',
      ...login,
    };
    const outputs = { artifacts: [{ name: 'out', path: '/tmp/out', s3 }] };
    const spec = workflowOf([shell('main', 'mkdir -p /tmp; echo hi > /tmp/out', { outputs })], {
      artifactGC: { strategy: 'OnWorkflowDeletion' },
    });
    await submit('stored', spec, { labels: { 'workflows.argoproj.io/controller-instanceid': 'gc' } });
    const { status } = await ended('Workflow', 'stored');
    expect([status.phase, status.message, heard.filter((line) => line.startsWith('DELETE'))]).toEqual([
      'Succeeded',
      undefined,
      [],
    ]);
    await of('Workflow').delete('stored');
    await gone('Workflow', 'stored');
    expect(heard).toContain('DELETE /b/out.tgz');
    await gc.stop('SIGTERM');
  });

  test('is started by its CronWorkflow, which counts it, keeps to its history limit and stops', async ({ expect }) => {
    const spec = {
      schedules: ['@every 2s'],
      concurrencyPolicy: 'Forbid',
      successfulJobsHistoryLimit: 1,
      stopStrategy: { expression: 'cronworkflow.succeeded >= 2' },
      workflowSpec: workflowOf([pausing('main', '0')]),
    };
    const { metadata } = await create('CronWorkflow', 'tick', { spec });
    const { status } = await when('CronWorkflow', 'tick', (cron) => cron.status?.phase === 'Stopped');
    expect(status).toMatchObject({ succeeded: 2, failed: 0, active: [] });
    const list = () => of('Workflow').list({ labelSelector: 'workflows.argoproj.io/cron-workflow=tick' });
    await eventually(async () => (await list()).length === 1);
    expect(await list()).toMatchObject([
      { metadata: { ownerReferences: [{ uid: metadata.uid }] }, status: { phase: 'Succeeded' } },
    ]);
  });
});

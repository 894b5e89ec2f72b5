import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { beforeAll, describe, test } from 'vitest';
import { conditionOf, eventually, runsIn, step, task } from '../support/cluster-runs.ts';
import { kubeconfig, useCluster } from '../support/cluster.ts';
import { useController } from '../support/controller.ts';

const { cluster, start, of, when, create, ended, run, podsOf, logsOf } = useController('controller-tekton');
const neighbour = useCluster('controller-neighbour');
let usual: Awaited<ReturnType<typeof start>>;
beforeAll(async () => {
  if (kubeconfig !== '') usual = await start();
});

const SLEEP = 'trap exit TERM; sleep 600 & wait';
const isRunning = ({ status }) => status?.steps?.[0]?.running;
const reasonOf = async (kind: string, name: string) => conditionOf(await ended(kind, name)).reason;
const byResolver = (resolver: string, params: object) => ({
  resolver,
  params: Object.entries(params).map(([name, value]) => ({ name, value })),
});

describe.concurrent('a Tekton run', { timeout: 240_000 }, () => {
  test('has a TaskRun for each task, which owns its pod and shows what it was given', async ({ expect }) => {
    const steps = [step('printf %s-out $(params.word) | tee $(results.out.path)')];
    await create(
      'Task',
      'echo',
      { spec: { params: [{ name: 'word' }], results: [{ name: 'out' }], steps } },
      { labels: { from: 'task' } },
    );
    const call = (name: string, value: string) => ({
      name,
      taskRef: { name: 'echo' },
      params: [{ name: 'word', value }],
    });
    const results = [{ name: 'last', value: '$(tasks.b.results.out)' }];
    await create('Pipeline', 'two', {
      spec: { tasks: [call('b', '$(tasks.a.results.out)'), call('a', 'x')], results },
    });
    const parent = await run('PipelineRun', 'two', { pipelineRef: { name: 'two' } });
    expect(parent).toMatchObject({
      metadata: { labels: { 'tekton.dev/pipeline': 'two' } },
      status: {
        results: [{ name: 'last', value: 'x-out-out' }],
        childReferences: [{ name: 'two-b' }, { name: 'two-a' }],
      },
    });
    const child = await of('TaskRun').get('two-b');
    expect(child).toMatchObject({
      metadata: {
        labels: {
          from: 'task',
          'tekton.dev/pipelineRun': 'two',
          'tekton.dev/pipelineTask': 'b',
          'tekton.dev/task': 'echo',
        },
        ownerReferences: [{ kind: 'PipelineRun', uid: parent.metadata.uid, controller: true }],
      },
      spec: { taskRef: { name: 'echo' }, params: [{ name: 'word', value: 'x-out' }] },
      status: {
        conditions: [{ status: 'True' }],
        podName: 'two-b-pod',
        taskSpec: { steps },
        steps: [{ container: 'step-work' }],
      },
    });
    expect((await of('Pod').get('two-b-pod')).metadata.ownerReferences).toMatchObject([
      { kind: 'TaskRun', uid: child.metadata.uid },
    ]);
    expect(await podsOf(parent)).toHaveLength(2);
  });

  test.for([
    ['PipelineRun', 'CouldntGetPipeline', { pipelineRef: { name: 'nowhere' } }, 'Pipeline "nowhere" was not found'],
    [
      'PipelineRun',
      'CouldntGetTask',
      { pipelineSpec: { tasks: [{ name: 'a', taskRef: { name: 'nowhere' } }] } },
      'nowhere',
    ],
    [
      'PipelineRun',
      'ParameterMissing',
      { pipelineSpec: { params: [{ name: 'p' }], tasks: [task('a', 'true')] } },
      'param "p"',
    ],
    [
      'PipelineRun',
      'InvalidWorkspaceBindings',
      { pipelineSpec: { workspaces: [{ name: 'w' }], tasks: [task('a', 'true')] } },
      '"w"',
    ],
    [
      'PipelineRun',
      'PipelineInvalidGraph',
      { pipelineSpec: { tasks: [task('a', 'true', { runAfter: ['b'] }), task('b', 'true', { runAfter: ['a'] })] } },
      '->',
    ],
    ['TaskRun', 'TaskRunResolutionFailed', { taskRef: { name: 'nowhere' } }, 'nowhere'],
    ['TaskRun', 'TaskRunValidationFailed', { taskSpec: { steps: [step('echo $(params.nope)')] } }, 'nope'],
  ] as const)('that is invalid ends as %s with %s', async ([kind, reason, spec, message], { expect }) => {
    const invalid = await run(kind, reason.toLowerCase(), spec);
    expect(conditionOf(invalid)).toMatchObject({ status: 'False', reason, message: expect.stringContaining(message) });
  });

  test('waits while it is pending, with none of its time counted', async ({ expect }) => {
    await create('PipelineRun', 'pending', {
      spec: { status: 'PipelineRunPending', pipelineSpec: { tasks: [task('a', 'echo before')] } },
    });
    const { status } = await when('PipelineRun', 'pending', conditionOf);
    expect([status.conditions[0].reason, status.startTime]).toEqual(['PipelineRunPending', undefined]);
    await of('PipelineRun').patch('pending', { spec: { status: null } });
    expect(await reasonOf('PipelineRun', 'pending')).toBe('Succeeded');
  });

  test.for([
    ['Cancelled', SLEEP, ['a:TaskRunCancelled']],
    ['CancelledRunFinally', SLEEP, ['a:TaskRunCancelled', 'last:Succeeded']],
    ['StoppedRunFinally', 'sleep 8', ['a:Succeeded', 'last:Succeeded']],
  ] as const)('honours %s', async ([status, script, expected], { expect }) => {
    const name = status.toLowerCase();
    const pipelineSpec = {
      tasks: [task('a', script), task('b', 'true', { runAfter: ['a'] })],
      finally: [task('last', 'true')],
    };
    await create('PipelineRun', name, { spec: { pipelineSpec } });
    await when('TaskRun', `${name}-a`, script === SLEEP ? isRunning : () => of('Pod').find(`${name}-a-pod`));
    await of('PipelineRun').patch(name, { spec: { status } });
    expect(await reasonOf('PipelineRun', name)).toBe('Cancelled');
    const children = await of('TaskRun').list({ labelSelector: `tekton.dev/pipelineRun=${name}` });
    expect(
      children.map((child) => `${child.metadata.labels['tekton.dev/pipelineTask']}:${conditionOf(child).reason}`),
    ).toEqual(expected);
  });

  test('is cancelled when one of its TaskRuns is, which is not tried again', async ({ expect }) => {
    const tasks = [task('a', SLEEP, { retries: 2 }), task('b', 'true', { runAfter: ['a'] })];
    await create('PipelineRun', 'part', { spec: { pipelineSpec: { tasks } } });
    await when('TaskRun', 'part-a', isRunning);
    await of('TaskRun').patch('part-a', { spec: { status: 'TaskRunCancelled' } });
    expect([await reasonOf('PipelineRun', 'part'), await reasonOf('TaskRun', 'part-a')]).toEqual([
      'Cancelled',
      'TaskRunCancelled',
    ]);
    expect([(await of('TaskRun').get('part-a')).status.retriesStatus, await of('TaskRun').find('part-b')]).toEqual([
      undefined,
      undefined,
    ]);
  });

  test('that another controller manages is left alone, and a lone TaskRun can be cancelled', async ({ expect }) => {
    const taskSpec = { steps: [step(SLEEP)] };
    await create('TaskRun', 'theirs', { spec: { taskSpec, managedBy: 'example.com/other' } });
    await create('TaskRun', 'lone', { spec: { taskSpec } });
    await when('TaskRun', 'lone', isRunning);
    await of('TaskRun').patch('lone', { spec: { status: 'TaskRunCancelled' } });
    expect([await reasonOf('TaskRun', 'lone'), (await of('TaskRun').get('theirs')).status]).toEqual([
      'TaskRunCancelled',
      undefined,
    ]);
  });

  test('hands a custom task to its controller, and takes its results', async ({ expect }) => {
    const tasks = [
      {
        name: 'ask',
        taskRef: { apiVersion: 'example.dev/v1', kind: 'Approval' },
        params: [{ name: 'who', value: 'me' }],
      },
    ];
    const results = [{ name: 'answer', value: '$(tasks.ask.results.answer)' }];
    const { metadata } = await create('PipelineRun', 'custom', { spec: { pipelineSpec: { tasks, results } } });
    expect(await eventually(() => of('CustomRun').find('custom-ask'))).toMatchObject({
      metadata: { ownerReferences: [{ uid: metadata.uid }] },
      spec: { customRef: { kind: 'Approval' }, params: [{ name: 'who', value: 'me' }] },
    });
    const status = { conditions: [{ type: 'Succeeded', status: 'True' }], results: [{ name: 'answer', value: 'yes' }] };
    await of('CustomRun').patch('custom-ask', { status }, { subresource: 'status' });
    expect((await ended('PipelineRun', 'custom')).status).toMatchObject({
      results: [{ value: 'yes' }],
      childReferences: [{ kind: 'CustomRun' }],
    });
  });

  test("reads another namespace's Task only through the cluster resolver, and with its ServiceAccount's rights", async ({
    expect,
  }) => {
    const there = runsIn(neighbour);
    await there.create('Task', 'shared', { spec: { steps: [step('echo from next door')] } });
    await create('ServiceAccount', 'reader');
    await there.create('Role', 'read', {
      rules: [{ apiGroups: ['tekton.dev'], resources: ['tasks'], verbs: ['get'] }],
    });
    const subjects = ['reader', 'windlass-controller'].map((name) => ({
      kind: 'ServiceAccount',
      name,
      namespace: cluster.namespace,
    }));
    await there.create('RoleBinding', 'read', { roleRef: { kind: 'Role', name: 'read' }, subjects });
    const taskRef = byResolver('cluster', { kind: 'task', name: 'shared', namespace: neighbour.namespace });
    const [byName, refused, allowed] = await Promise.all([
      run('TaskRun', 'by-name', { taskRef: { name: 'shared' }, serviceAccountName: 'reader' }),
      run('TaskRun', 'refused', { taskRef }),
      run('TaskRun', 'allowed', { taskRef, serviceAccountName: 'reader' }),
    ]);
    expect(conditionOf(byName).reason).toBe('TaskRunResolutionFailed');
    expect(conditionOf(refused).message).toContain(
      `serviceaccount:${cluster.namespace}:default" cannot get resource "tasks"`,
    );
    expect(await logsOf(allowed)).toBe('from next door\n');
  });

  test("shows a matrix and a nested pipeline as objects, whose pods share the run's claim", async ({ expect }) => {
    const workspaces = [{ name: 'w' }];
    const using = (name: string, script: string, more = {}) => ({
      name,
      workspaces,
      taskSpec: { workspaces, steps: [step(script)] },
      ...more,
    });
    const write = using('write', 'touch $(workspaces.w.path)/$(params.n)', {
      matrix: { params: [{ name: 'n', value: ['x', 'y'] }] },
    });
    const inner = {
      name: 'inner',
      runAfter: ['write'],
      workspaces,
      pipelineSpec: { workspaces, tasks: [using('read', 'ls $(workspaces.w.path)')] },
    };
    const volumeClaimTemplate = {
      spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Mi' } } },
    };
    const outer = await run('PipelineRun', 'nest', {
      pipelineSpec: { workspaces, tasks: [write, inner] },
      workspaces: [{ name: 'w', volumeClaimTemplate }],
    });
    expect(await logsOf(outer), conditionOf(outer).message).toBe('x\ny\n');
    const [claim] = await of('PersistentVolumeClaim').list();
    expect((await of('TaskRun').get('nest-write-1')).spec).toMatchObject({
      params: [{ name: 'n', value: 'y' }],
      workspaces: [{ name: 'w', persistentVolumeClaim: { claimName: claim.metadata.name } }],
    });
    const nested = await of('PipelineRun').get('nest-inner');
    expect(nested.status).toMatchObject({
      conditions: [{ status: 'True' }],
      childReferences: [{ name: 'nest-inner-read' }],
    });
    expect((await of('TaskRun').get('nest-inner-read')).metadata.ownerReferences).toMatchObject([
      { uid: nested.metadata.uid },
    ]);
  });

  test("fetches a remote definition once, with a login that only its own ServiceAccount's runs get the use of", async ({
    expect,
    onTestFinished,
  }) => {
    const never = [{ input: 'a', operator: 'in', values: ['b'] }];
    const tasks = [{ name: 'a', taskRef: { name: 'local' }, when: never }];
    const text = JSON.stringify({
      apiVersion: 'tekton.dev/v1',
      kind: 'Pipeline',
      metadata: { name: 'remote' },
      spec: { tasks },
    });
    const logins: unknown[] = [];
    const server = createServer(({ headers }, response) => response.end(logins.push(headers.authorization) && text));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close());
    const open = await start(['--instance-id', 'open', '--allow-network', '127.0.0.1']);
    await create('Task', 'local', { spec: { steps: [step('true')] } });
    await create('Secret', 'login', { stringData: { password: 'sesame' } });
    await create('ServiceAccount', 'fetcher');
    await create('Role', 'fetcher', { rules: [{ apiGroups: [''], resources: ['secrets'], verbs: ['get'] }] });
    const subjects = [{ kind: 'ServiceAccount', name: 'fetcher', namespace: cluster.namespace }];
    await create('RoleBinding', 'fetcher', { roleRef: { kind: 'Role', name: 'fetcher' }, subjects });
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/pipeline.yaml`;
    const pipelineRef = byResolver('http', {
      url,
      cache: 'always',
      'http-username': 'me',
      'http-password-secret': 'login',
    });
    const as = async (serviceAccountName: string) =>
      conditionOf(
        await run('PipelineRun', `as-${serviceAccountName}`, {
          pipelineRef,
          managedBy: 'windlass.dev/controller-open',
          taskRunTemplate: { serviceAccountName },
        }),
      );
    expect(await as('fetcher')).toMatchObject({ status: 'True' });
    expect(await as('default')).toMatchObject({
      reason: 'CouldntGetPipeline',
      message: expect.stringContaining('cannot get resource "secrets"'),
    });
    expect(logins).toEqual([`Basic ${btoa('me:sesame')}`]);
    expect(usual.log.filter(({ name }) => name?.startsWith('as-'))).toEqual([]);
    await open.stop('SIGTERM');
  });

  test("can't have a resolver reach into the controller's own machine", async ({ expect, onTestFinished }) => {
    let connections = 0;
    const server = createServer((_, response) => response.end()).on('connection', () => connections++);
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close());
    const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
    const refs = [
      [byResolver('http', { url: `http://${host}/task.yaml` }), 'out of bounds'],
      [byResolver('git', { url: `http://${host}/repo`, pathInRepo: 'task.yaml' }), 'out of bounds'],
      [byResolver('bundles', { bundle: `${host}/bundle:1`, name: 'task' }), 'out of bounds'],
      [byResolver('git', { url: 'file:///repo', pathInRepo: 'task.yaml' }), 'must be an https://'],
    ] as const;
    const runs = await Promise.all(refs.map(([taskRef], index) => run('TaskRun', `fenced-${index}`, { taskRef })));
    expect(runs.map((each) => conditionOf(each).message)).toEqual(refs.map(([, why]) => expect.stringContaining(why)));
    expect(connections).toBe(0);
  });
});

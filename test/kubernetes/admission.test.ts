// The webhooks run in this process, and a Service leads the real API server to them.
import { once } from 'node:events';
import { connect } from 'node:net';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { serveAdmission } from '../../src/controller/admission/index.ts';
import { connectDirectly, httpRequest } from '../../src/http/index.ts';
import { customResourceDefinitions } from '../../src/release/definitions.ts';
import { webhookConfigurations } from '../../src/release/webhooks.ts';
import { kubeconfig, useCluster } from '../support/cluster.ts';
import { freePort } from '../support/servers.ts';
import { ensureDefinitions } from './definitions.ts';

const cluster = useCluster('kubeapi-admission');
const { namespace, kubectl } = cluster;
let address: string;
const stop = new AbortController();
/** Stands in for tekton.dev, whose definitions the whole cluster shares. It sorts later, so `kubectl get task` never means it. */
const GROUP = `zz.${namespace}.test`;
const list = (items: object[]) => JSON.stringify({ apiVersion: 'v1', kind: 'List', items });
const configurations = list(webhookConfigurations({ systemNamespace: namespace, namespaces: [namespace] }));
const apply = (content: string | object) =>
  kubectl(['apply', '--validate=false', '-f', '-'], typeof content === 'string' ? content : JSON.stringify(content));
const get = async (name: string) => JSON.parse((await kubectl(['get', name, '-o', 'json'])).stdout);

beforeAll(async () => {
  if (!kubeconfig) return;
  const { client } = cluster;
  await ensureDefinitions(client);
  const server = new URL(client.server);
  const socket = connect(Number(server.port || 443), server.hostname);
  await once(socket, 'connect');
  const [host, port, name] = [socket.localAddress, await freePort(), 'windlass-webhook'];
  socket.destroy();
  await client
    .resources({ apiVersion: 'v1', plural: 'services' }, namespace)
    .create({ metadata: { name }, spec: { ports: [{ port: 443 }] } });
  await client.resources({ apiVersion: 'discovery.k8s.io/v1', plural: 'endpointslices' }, namespace).create({
    metadata: { name, labels: { 'kubernetes.io/service-name': name } },
    addressType: 'IPv4',
    endpoints: [{ addresses: [host] }],
    ports: [{ name: '', port }],
  });
  address = `https://${host}:${port}`;
  expect((await apply(configurations)).stderr).toBe('');
  await serveAdmission({ client, namespace, host, port, log: { info() {}, warn: console.warn }, signal: stop.signal });
  await vi.waitFor(
    async () => expect((await apply(task('probe', 'echo $(params.x)'))).stderr).toContain('denied'),
    60_000,
  );
  await kubectl(['delete', 'task', 'probe', '--ignore-not-found']);
});

afterAll(async () => {
  if (!kubeconfig) return;
  await kubectl(['delete', '-f', '-'], configurations);
  await kubectl(['delete', 'crd', `tasks.${GROUP}`, '--ignore-not-found']);
  stop.abort();
});

const tekton = (kind: string, name: string, spec: object) => ({
  apiVersion: 'tekton.dev/v1',
  kind,
  metadata: { name },
  spec,
});
const task = (name: string, script: string, params = [{ name: 'who' }]) =>
  tekton('Task', name, { params, steps: [{ name: 's', image: 'i', script }] });
const workflow = (name: string, word: string) => ({
  apiVersion: 'argoproj.io/v1alpha1',
  kind: 'Workflow',
  metadata: { name },
  spec: {
    entrypoint: 'main',
    nodeSelector: { a: 'b' },
    templates: [{ name: 'main', container: { image: 'i', args: [word] } }],
  },
});

describe('validation', () => {
  test("a broken resource is refused with the checker's message and the field's path", async () => {
    const { code, stderr } = await apply(task('broken', 'echo one\necho $(params.woh)\n'));
    expect(code).toBe(1);
    expect(stderr).toMatch(/spec\.steps\[0\]\.script, line 2: .*woh.*did you mean "who"/);
    expect((await apply(workflow('broken', '{{inputs.parameters.x}}'))).stderr).toContain(
      'spec.templates[0].container.args[0]: ',
    );
  });

  test('a sound one passes in silence, and an edit that breaks it is refused', async () => {
    expect(await apply(workflow('sound', 'x'))).toMatchObject({ code: 0, stderr: '' });
    expect(await apply(task('sound', 'echo'))).toMatchObject({ code: 0, stderr: '' });
    expect((await apply(task('sound', 'echo $(params.nobody)'))).code).toBe(1);
  });

  test("what isn't there yet is a warning, and what is there is checked against", async () => {
    const pipeline = (name: string, params: object[]) =>
      tekton('Pipeline', name, { tasks: [{ name: 'a', taskRef: { name: 'later' }, params }] });
    const given = [{ name: 'who', value: 'me' }];
    expect(await apply(pipeline('early', given))).toMatchObject({
      code: 0,
      stderr: expect.stringMatching(/Warning: .*"later" isn't in the cluster yet/),
    });
    await apply(task('later', 'echo'));
    expect(await apply(pipeline('fits', given))).toMatchObject({ code: 0, stderr: '' });
    expect(await apply(pipeline('lacks', []))).toMatchObject({
      code: 0,
      stderr: expect.stringMatching(/Warning: .*needs .*"who"/),
    });
    expect(await apply(tekton('PipelineRun', 'doomed', { pipelineRef: { name: 'lacks' } }))).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('in Pipeline/lacks'),
    });
  });

  test('a caller other than the API server learns nothing of what the cluster holds', async () => {
    await apply(task('private', 'echo', [{ name: 'hidden' }]));
    const object = tekton('TaskRun', 'prying', { taskRef: { name: 'private' } });
    expect((await apply({ ...object, spec: { ...object.spec, status: 'TaskRunPending' } })).stderr).toContain('hidden');
    const body = JSON.stringify({ request: { uid: 'u', namespace, object } });
    const request = { url: `${address}/validate/guess`, method: 'POST', body, insecure: true, direct: true };
    const answer = await httpRequest(connectDirectly, request, stop.signal);
    expect(JSON.parse(answer.body.toString()).response).toEqual({ uid: 'u', allowed: true, warnings: [] });
  });

  test('a broken run that is there already can be cancelled, given a status and deleted', async () => {
    const run = tekton('TaskRun', 'old', { taskSpec: { stepz: [] } });
    await apply({ ...run, metadata: { name: 'old', labels: { 'windlass.dev/run': 'unchecked' } } });
    const patch = (body: object, ...flags: string[]) =>
      kubectl(['patch', 'taskrun', 'old', '--type=merge', '-p', JSON.stringify(body), ...flags]);
    expect((await patch({ metadata: { labels: null } })).code).toBe(0);
    expect((await patch({ spec: { timeout: '1m' } })).stderr).toContain('stepz');
    expect((await patch({ spec: { status: 'TaskRunCanceled' } })).stderr).toContain('did you mean "TaskRunCancelled"');
    expect((await patch({ spec: { status: 'TaskRunCancelled' } })).code).toBe(0);
    expect((await patch({ status: { podName: 'p' } }, '--subresource=status')).code).toBe(0);
    expect((await kubectl(['delete', 'taskrun', 'old'])).code).toBe(0);
  });
});

test('params get the types, and TaskRuns the kind, that tkn looks for', async () => {
  await apply(
    task('typed', 'echo', [{ name: 'a' }, { name: 'b', default: ['x'] }, { name: 'c', properties: { k: {} } }]),
  );
  expect((await get('task.tekton.dev/typed')).spec.params.map(({ type }) => type)).toEqual([
    'string',
    'array',
    'object',
  ]);
  await apply(tekton('TaskRun', 'typed', { taskRef: { name: 'typed' }, status: 'TaskRunPending' }));
  expect((await get('taskrun/typed')).spec.taskRef.kind).toBe('Task');
});

test('an old version is stored as v1, reads back as it was written, and can be applied again', async () => {
  const [definition] = customResourceDefinitions(namespace);
  const { clientConfig } = definition.spec.conversion.webhook;
  clientConfig.caBundle = (await get('secret/windlass-webhook-certificate')).data['tls.crt'];
  await apply({
    ...definition,
    metadata: { name: `tasks.${GROUP}` },
    spec: { ...definition.spec, group: GROUP, names: { kind: 'Task', plural: 'tasks' } },
  });
  const spec = { inputs: { params: [{ name: 'who' }] }, steps: [{ image: 'i', args: ['${inputs.params.who}'] }] };
  const old = { apiVersion: `${GROUP}/v1alpha1`, kind: 'Task', metadata: { name: 'old' }, spec };
  await vi.waitFor(async () => expect((await apply(old)).stderr).toBe(''), 30_000);
  expect((await get(`tasks.v1.${GROUP}/old`)).spec).toMatchObject({
    params: [{ name: 'who' }],
    steps: [{ args: ['$(params.who)'] }],
  });
  expect((await get(`tasks.v1alpha1.${GROUP}/old`)).spec).toEqual(spec);
  expect((await apply(old)).stdout).toContain('unchanged');
  expect((await kubectl(['apply', '--server-side', '-f', '-'], JSON.stringify(old))).stderr).toBe('');
});

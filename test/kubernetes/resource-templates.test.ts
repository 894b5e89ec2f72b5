import { beforeAll, expect, test, vi } from 'vitest';
import { clusterAccess } from '../../src/kubernetes/index.ts';
import { runAsOnCluster } from '../support/cluster-run.ts';
import { kubeconfig, useCluster } from '../support/cluster.ts';

const cluster = useCluster('kubeapi-resource');
const maps = () => cluster.client.resources({ apiVersion: 'v1', plural: 'configmaps' }, cluster.namespace);

beforeAll(async () => {
  if (!kubeconfig) return;
  const create = (apiVersion: string, plural: string, fields = {}) =>
    cluster.client
      .resources({ apiVersion, plural }, cluster.namespace)
      .create({ metadata: { name: 'editor' }, ...fields });
  const rbac = 'rbac.authorization.k8s.io/v1';
  await create('v1', 'serviceaccounts');
  await create(rbac, 'roles', { rules: [{ apiGroups: [''], resources: ['configmaps'], verbs: ['*'] }] });
  await create(rbac, 'rolebindings', {
    roleRef: { kind: 'Role', name: 'editor' },
    subjects: [{ kind: 'ServiceAccount', name: 'editor' }],
  });
  const allowed = async () => (await run({ action: 'get', flags: ['cm'] })).outcome.phase;
  await vi.waitFor(async () => expect(await allowed()).toBe('succeeded'), 60_000);
});

const map = (metadata: object, data = {}) => JSON.stringify({ apiVersion: 'v1', kind: 'ConfigMap', metadata, data });

async function run(resource: object, { pick = {}, template = {}, account = 'editor', owner, ...options } = {}) {
  const outputs = { parameters: Object.entries(pick).map(([name, valueFrom]) => ({ name, valueFrom })) };
  const spec = {
    entrypoint: 'main',
    serviceAccountName: account,
    templates: [{ name: 'main', resource, outputs, ...template }],
  };
  const workflow = { apiVersion: 'argoproj.io/v1alpha1', kind: 'Workflow', metadata: { name: 'wf' }, spec };
  const world = { cluster: clusterAccess(cluster.client, cluster.namespace, owner) };
  const ran = await runAsOnCluster(JSON.stringify(workflow), { world, namespace: cluster.namespace, ...options });
  const outcome = ran.history?.root.children[0].outcome;
  const parameters = outcome?.result.outputs?.parameters ?? [];
  return { ...ran, outcome, outputs: Object.fromEntries(parameters.map(({ name, value }) => [name, value])) };
}

test('every action changes the object as kubectl would', async () => {
  const pick = { data: { jqFilter: '.data' } };
  const after = async (resource: object) => {
    const { outcome, outputs } = await run(resource, { pick });
    return outcome.message ?? outputs.data;
  };
  const name = { name: 'all' };
  expect(await after({ action: 'create', manifest: map(name, { a: '1' }) })).toBe('{"a":"1"}');
  expect(await after({ action: 'create', manifest: map(name) })).toBe('configmaps "all" already exists');
  expect(await after({ action: 'apply', manifest: map(name, { b: '2' }) })).toBe('{"a":"1","b":"2"}');
  expect(await after({ action: 'patch', manifest: map(name, { a: null }) })).toBe('{"b":"2"}');
  expect(await after({ action: 'patch', mergeStrategy: 'merge', flags: ['cm/all'], manifest: 'data: {c: "3"}' })).toBe(
    '{"b":"2","c":"3"}',
  );
  expect(
    await after({
      action: 'patch',
      mergeStrategy: 'json',
      flags: ['configmap', 'all'],
      manifest: '- {op: remove, path: /data/b}',
    }),
  ).toBe('{"c":"3"}');
  expect(await after({ action: 'replace', manifest: map(name, { d: '4' }) })).toBe('{"d":"4"}');
  expect(await after({ action: 'get', flags: ['configmap', 'all'] })).toBe('{"d":"4"}');
  expect(await after({ action: 'delete', manifest: map(name) })).toBe('');
  expect(await after({ action: 'delete', manifest: map(name) })).toBe('');
  expect(await after({ action: 'get', manifest: map(name) })).toBe('configmaps "all" not found');
});

test('several objects are made at once, and read and deleted by selector', async () => {
  const labels = { set: 'pair' };
  await run({ action: 'create', manifest: `${map({ name: 'p1', labels })}\n---\n${map({ name: 'p2', labels })}` });
  const flags = ['configmap', '--selector', 'set=pair'];
  const { outputs } = await run(
    { action: 'get', flags },
    { pick: { names: { jsonPath: '{.items[*].metadata.name}' } } },
  );
  expect(outputs.names).toBe('p1 p2');
  await run({ action: 'delete', flags });
  expect(await maps().list({ labelSelector: 'set=pair' })).toEqual([]);
});

test("it has the ServiceAccount's rights and no others, and no token is journalled", async () => {
  const { outcome, journal } = await run({ action: 'get', flags: ['secrets'] });
  expect(outcome.message).toContain(`User "system:serviceaccount:${cluster.namespace}:editor" cannot list`);
  expect(JSON.stringify(journal)).not.toMatch(/eyJ[\w-]{20}/);
  expect((await run({ action: 'get', flags: ['cm', '-n', 'default'] })).outcome.message).toContain('forbidden');
  expect((await run({ action: 'get', flags: ['cm'] }, { account: 'default' })).outcome.message).toContain('forbidden');
});

test('a misspelt field in the manifest is refused, unless validation is off', async () => {
  const manifest = '{apiVersion: v1, kind: ConfigMap, metadata: {name: slip}, dta: {}}';
  expect((await run({ action: 'create', manifest })).outcome.message).toContain('unknown field "dta"');
  expect((await run({ action: 'create', manifest, flags: ['--validate=false'] })).outcome.phase).toBe('succeeded');
});

test.each([
  ['good', { phase: 'succeeded' }],
  ['bad', { phase: 'failed', message: "failure condition 'data.state in (bad, worse)' evaluated true" }],
])('it waits until the object turns %s', async (state, expected) => {
  const conditions = { successCondition: 'data.state == good', failureCondition: 'data.state in (bad, worse)' };
  const running = run({ action: 'create', manifest: map({ name: state }), ...conditions });
  await vi.waitFor(() => maps().patch(state, { data: { state } }), 30_000);
  expect((await running).outcome).toMatchObject(expected);
});

test('a deadline ends the wait', async () => {
  const resource = { action: 'create', manifest: map({ name: 'never' }), successCondition: 'data.state' };
  const { outcome } = await run(resource, { template: { activeDeadlineSeconds: 1 } });
  expect(outcome).toMatchObject({ phase: 'failed', message: 'Step exceeded its deadline of 1s' });
});

test('an engine killed before it recorded the object takes that one up, and makes no second', async () => {
  const resource = { action: 'create', manifest: map({ generateName: 'once-', labels: { set: 'once' } }) };
  const { journal } = await run(resource);
  const cut = journal.slice(
    0,
    journal.findIndex(({ name }) => name === 'action'),
  );
  expect((await run(resource, { journal: cut })).outcome.phase).toBe('succeeded');
  expect(await maps().list({ labelSelector: 'set=once' })).toHaveLength(1);
});

test('setOwnerReference names the run', async () => {
  const { uid } = (await maps().create({ metadata: { name: 'owner' } })).metadata;
  const owner = { apiVersion: 'v1', kind: 'ConfigMap', name: 'owner', uid, controller: true };
  await run({ action: 'create', manifest: map({ name: 'owned' }), setOwnerReference: true }, { owner });
  expect((await maps().get('owned')).metadata.ownerReferences).toEqual([owner]);
});

test('what can never work is refused before the run', async () => {
  const resource = { action: 'get', flags: ['cm', '--as=admin'], successCondition: 'a >= 1' };
  const { told, history } = await run(resource, { pick: { a: { jqFilter: 'env' }, b: { jsonPath: '{.a' } } });
  expect([told.filter((line) => line.startsWith('error')).length, history]).toEqual([4, undefined]);
});

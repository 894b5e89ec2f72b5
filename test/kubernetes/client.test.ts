import { expect, onTestFinished, test, vi } from 'vitest';
import {
  actAsServiceAccount,
  inform,
  isAlreadyThere,
  isConflict,
  isForbidden,
  type KubeObject,
} from '../../src/kubernetes/index.ts';
import { useCluster } from '../support/cluster.ts';

const cluster = useCluster('kubeapi-client');
const CONFIG_MAPS = { apiVersion: 'v1', plural: 'configmaps' };
const maps = (client = cluster.client) =>
  client.resources<KubeObject & { data?: Record<string, string> }>(CONFIG_MAPS, cluster.namespace);

test('objects are created, changed in every way, listed and deleted', async () => {
  const first = await maps().create({ metadata: { name: 'a', labels: { set: 'one' } }, data: { x: '1' } });
  await expect(maps().create({ metadata: { name: 'a' } })).rejects.toSatisfy(isAlreadyThere);
  await maps().patch('a', { data: { y: '2' } });
  await maps().patch('a', [{ op: 'remove', path: '/data/x' }], { type: 'json' });
  await maps().apply('a', { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'a' }, data: { z: '3' } });
  await expect(maps().replace('a', first)).rejects.toSatisfy(isConflict);

  expect(await maps().list({ labelSelector: 'set=one' })).toMatchObject([
    { kind: 'ConfigMap', data: { y: '2', z: '3' } },
  ]);
  expect((await maps().list({ labelSelector: 'set=one', metadataOnly: true }))[0]).not.toHaveProperty('data');
  expect([await maps().delete('a'), await maps().delete('a'), await maps().find('a')]).toEqual([
    true,
    false,
    undefined,
  ]);
});

test('an informer sees what is there and what follows', async () => {
  await maps().create({ metadata: { name: 'b', labels: { set: 'two' } } });
  const [seen, stop] = [[] as string[], new AbortController()];
  onTestFinished(() => stop.abort());
  await inform(maps(), {
    labelSelector: 'set=two',
    signal: stop.signal,
    onChange: ({ metadata, data }) => seen.push(`${metadata.name}=${data?.x}`),
    onDelete: ({ metadata }) => seen.push(`-${metadata.name}`),
  }).synced;
  await maps().patch('b', { data: { x: '1' } });
  await maps().delete('b');
  await vi.waitFor(() => expect(seen).toEqual(['b=undefined', 'b=1', '-b']), 30_000);
});

test('types are found by kind and by the names that kubectl takes', async () => {
  const jobs = { apiVersion: 'batch/v1', plural: 'jobs', kind: 'Job', namespaced: true };
  expect(await cluster.client.typeOf('batch/v1', 'Job')).toEqual(jobs);
  expect(await cluster.client.typeNamed('job.batch')).toEqual(jobs);
  expect(await cluster.client.typeNamed('ns')).toMatchObject({ plural: 'namespaces', namespaced: false });
  await expect(cluster.client.typeOf('batch/v9', 'Job')).rejects.toThrow('no kind "Job" in batch/v9');
});

test("a ServiceAccount's client has only that account's rights", async () => {
  const limited = actAsServiceAccount(cluster.client, cluster.namespace, 'default');
  await expect(maps(limited).list()).rejects.toSatisfy(isForbidden);
});

import { beforeAll, describe, expect, test } from 'vitest';
import { accountSignature, azuriteClient } from './azure-client.ts';
import { bucketContract } from './contract.ts';
import { inFrontOf, running, secret, setUp } from './fixture.ts';
import { startAzurite } from './servers.ts';

const server = running(['azurite-blob'], startAzurite);
const at = (key: string, more = {}) =>
  ({
    kind: 'azure',
    endpoint: azuriteClient(server).url,
    bucket: 'tests',
    key,
    accountKey: secret('azureKey'),
    ...more,
  }) as const;
beforeAll(async () => {
  if (server.port) await azuriteClient(server).createContainer('tests');
});

describe('with a shared key', () => bucketContract(at));

test('a shared access signature stands in for the key, and pages are followed', async () => {
  let pages = 0;
  const front = await inFrontOf(server, (request) => {
    if (!request.url.includes('comp=list')) return;
    request.url += '&maxresults=2';
    pages++;
  });
  const secrets = { full: `?${accountSignature()}\n`, reading: accountSignature('rl') };
  const { sh, save, load } = setUp({ secrets, port: front.port });
  sh('mkdir d; for n in 1 2 3 4 5; do echo $n > d/$n; done');
  await save('d', at('signed', { accountKey: secret('full') }));
  await load(at('signed', { accountKey: secret('reading') }));
  expect(sh('cat loaded/*')).toBe('1\n2\n3\n4\n5\n');
  expect(pages).toBe(3);
  await expect(save('d', at('signed', { accountKey: secret('reading') }))).rejects.toThrow(
    /refused access \(403 \w+\); check the key or signature in accountKeySecret$/,
  );
});

test('the account is read from the host, as on Azure', async () => {
  const { sh, save } = setUp();
  sh('echo one > f');
  await save('f', at('by-host.txt', { endpoint: `http://windlass.blob.store.test:${server.port}/` }));
  const response = await azuriteClient(server).send('tests/by-host.txt');
  expect([await response.text(), response.headers.get('content-type')]).toEqual(['one\n', 'text/plain']);
});

test("Data Lake's folders are folders, and GC needs no slash to delete one", async () => {
  const { sh, save, load, list, remove } = setUp();
  const headers = { 'x-ms-blob-type': 'BlockBlob', 'x-ms-meta-hdi_isfolder': 'true' };
  for (const key of ['lake', 'lake/a', 'lake/empty'])
    await azuriteClient(server).send(`tests/${key}`, { method: 'PUT', headers, body: '' });
  sh('echo one > f');
  await save('f', at('lake/a/f'));
  await load(at('lake'));
  expect(sh('find loaded -type d | sort; cat loaded/a/f')).toBe('loaded\nloaded/a\nloaded/empty\none\n');
  expect(await list(at('lake'))).toEqual(['lake/a/f']);
  await remove(at('lake'));
  expect(await load(at('lake'), 'again')).toBe(false);
});

test.each([
  [{ accountKey: secret('wrong') }, 'refused access (403 AuthorizationFailure)'],
  [{ accountKey: undefined }, 'Azure needs accountKeySecret'],
  [{ bucket: 'absent' }, 'answered 404 ContainerNotFound'],
  [{ endpoint: 'http://127.0.0.1:1' }, 'must name the storage account'],
])('%j is one clear error', async (change, message) => {
  await expect(setUp().load(at('k', change))).rejects.toThrow(message);
});

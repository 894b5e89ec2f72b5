// MinIO stands in for the XML API, behind a front that issues and checks tokens as Google does.
import { generateKeyPairSync, verify } from 'node:crypto';
import { text } from 'node:stream/consumers';
import { beforeAll, beforeEach, describe, expect, test, vi } from 'vitest';
import { bucketContract } from './contract.ts';
import { inFrontOf, running, secret, setUp } from './fixture.ts';
import { minioClient, startMinio } from './servers.ts';

const server = running(['minio'], startMinio);
const newKeys = () => generateKeyPairSync('rsa', { modulusLength: 2048 });
const keys = newKeys();
const at = (key: string) => ({ kind: 'gcs', bucket: 'tests', key, serviceAccountKey: secret('account') }) as const;
let tokenUrl = '';

function withAccount({ privateKey } = keys, more = {}) {
  const private_key = privateKey.export({ type: 'pkcs8', format: 'pem' });
  const account = {
    type: 'service_account',
    client_email: 'ci@example.test',
    private_key,
    token_uri: tokenUrl,
    ...more,
  };
  return { secrets: { account: JSON.stringify(account) } };
}

function isGranted(form: URLSearchParams): boolean {
  const [header, claims, signature] = form.get('assertion').split('.');
  const { iss, aud, scope, exp } = JSON.parse(Buffer.from(claims, 'base64url').toString());
  return (
    form.get('grant_type') === 'urn:ietf:params:oauth:grant-type:jwt-bearer' &&
    verify('sha256', Buffer.from(`${header}.${claims}`), keys.publicKey, Buffer.from(signature, 'base64url')) &&
    [iss, aud, scope].join() === `ci@example.test,${tokenUrl},https://www.googleapis.com/auth/devstorage.read_write` &&
    exp > Date.now() / 1000
  );
}

beforeAll(async () => {
  if (!server.port) return;
  const open = {
    Effect: 'Allow',
    Principal: '*',
    Action: 's3:*',
    Resource: ['arn:aws:s3:::tests', 'arn:aws:s3:::tests/*'],
  };
  await minioClient(server).send('PUT', 'tests');
  await minioClient(server).send('PUT', 'tests?policy', JSON.stringify({ Version: '2012-10-17', Statement: [open] }));
});

beforeEach(async () => {
  const front = await inFrontOf(server, async (request, response) => {
    if (request.url === '/token') {
      if (isGranted(new URLSearchParams(await text(request))))
        return response.end('{"access_token":"t","expires_in":3599}');
      return response.writeHead(400).end('{"error":"invalid_grant"}');
    }
    if (request.headers.authorization !== 'Bearer t') return response.writeHead(401).end();
    delete request.headers.authorization;
    return false;
  });
  tokenUrl = `http://${front.endpoint}/token`;
  vi.stubEnv('STORAGE_EMULATOR_HOST', front.endpoint);
  return () => vi.unstubAllEnvs();
});

describe('with a service account', () => bucketContract(at, () => withAccount()));

test.each([
  ['a revoked key', () => withAccount(newKeys()), 'the OAuth 2 token server answered 400 invalid_grant'],
  ['a key that points elsewhere', () => withAccount(keys, { type: 'external_account' }), 'of type "service_account"'],
  ['a broken key', () => withAccount(keys, { private_key: 'hush' }), /is not a key in PEM$/],
  ['no JSON', () => ({ secrets: { account: 'hush' } }), /must hold a JSON key of type "service_account"$/],
])('%s is one clear error', async (_, options, message) => {
  await expect(setUp(options()).load(at('k'))).rejects.toThrow(message);
});

test('with no key, requests are anonymous', async () => {
  await expect(setUp().load({ ...at('k'), serviceAccountKey: undefined })).rejects.toThrow(
    'refused access (401 Unauthorized); give serviceAccountKeySecret',
  );
});

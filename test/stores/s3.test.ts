import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { AwsClient } from 'aws4fetch';
import { beforeAll, describe, expect, test } from 'vitest';
import { encryptionOf } from '../../src/artifacts/buckets/s3-encryption.ts';
import { configOf } from '../support/pods.ts';
import { bucketContract } from './contract.ts';
import { inFrontOf, running, s3At, secret, setUp } from './fixture.ts';
import { makeCertificate, MINIO_LOGIN, minioClient, startMinio } from './servers.ts';

const KMS = { MINIO_KMS_SECRET_KEY: `test-key:${btoa('k'.repeat(32))}` };

describe('MinIO', () => {
  const server = running(['minio'], () => startMinio({ settings: { ...KMS, MINIO_DOMAIN: 'store.test' } }));
  const at = (key: string, more = {}) => s3At(server, key, more);
  beforeAll(async () => {
    if (server.port) await minioClient(server).send('PUT', 'tests');
  });

  describe('as s3', () => bucketContract(at));

  describe('as oss, with the bucket in the host', () =>
    bucketContract(
      (key) =>
        at(key, { kind: 'oss', bucket: 'oss', endpoint: `http://store.test:${server.port}`, createBucket: true }),
      () => ({ port: server.port }),
    ));

  test('a listing goes on past its first page', async () => {
    const { save, list, folder } = setUp();
    mkdirSync(`${folder}/d`);
    const names = Array.from({ length: 1003 }, (_, index) => String(index));
    for (const name of names) writeFileSync(`${folder}/d/${name}`, '');
    await save('d', at('', { bucket: 'paged' }));
    expect(await list(at('/', { bucket: 'paged' }))).toEqual(names.sort());
  });

  test('a folder that a console marked may be empty', async () => {
    const { sh, save, load } = setUp();
    sh('mkdir d; echo one > d/f');
    await save('d', at('console'));
    await minioClient(server).send('PUT', 'tests/console/empty/', '');
    await load(at('console'));
    await load(at('console/empty/'), 'marked');
    expect(sh('find loaded marked | sort')).toBe('loaded\nloaded/empty\nloaded/f\nmarked\n');
  });

  test('as in Argo, a folder is deleted only by a key that ends in a slash', async () => {
    const { sh, save, list, remove } = setUp();
    sh('mkdir d; touch d/f');
    await save('d', at('shared'));
    await expect(remove(at('shared'))).rejects.toThrow('deleted only if the artifact\'s key ends in "/"');
    expect(await list(at('shared'))).toEqual(['shared/f']);
  });

  test('a bucket is made only when asked, with its lock and its encryption', async () => {
    const { sh, save, load } = setUp();
    sh('echo one > f');
    const absent = at('k', { bucket: 'made', createBucket: undefined });
    const missing = `bucket "made" at ${server.endpoint} answered 404 NoSuchBucket`;
    await expect(save('f', absent)).rejects.toThrow(missing);
    await expect(load(absent)).rejects.toThrow(missing);
    const wanted = { ...absent, createBucket: { objectLocking: true }, encryption: {} };
    await Promise.all([save('f', wanted), save('f', wanted)]);
    expect(await minioClient(server).read('made?object-lock')).toContain('<ObjectLockEnabled>Enabled');
    expect(await minioClient(server).read('made?encryption')).toContain('<SSEAlgorithm>AES256');
  });

  test.each([
    ['own', {}, { '': 'AES256' }],
    [
      'kms',
      { kmsKeyId: 'test-key', kmsContext: '{ "team": "a" }' },
      { '': 'aws:kms', '-aws-kms-key-id': 'arn:aws:kms:test-key', '-context': btoa('{"team":"a"}') },
    ],
  ])('the server encrypts with %s keys', async (name, encryption, expected) => {
    const { sh, save } = setUp();
    sh('echo one > f');
    await save('f', at(`${name}.html`, { encryption }));
    const { headers } = await minioClient(server).send('GET', `tests/${name}.html`);
    expect(headers.get('content-type')).toBe('text/html');
    for (const [end, value] of Object.entries(expected))
      expect(headers.get(`x-amz-server-side-encryption${end}`)).toBe(value);
  });

  test('a session token goes with temporary keys', async () => {
    const sts = new AwsClient({ ...MINIO_LOGIN, service: 'sts', region: 'us-east-1' });
    const headers = { 'content-type': 'application/x-www-form-urlencoded' };
    const body = 'Action=AssumeRole&Version=2011-06-15';
    const granted = await (await sts.fetch(`http://${server.endpoint}/`, { method: 'POST', headers, body })).text();
    const field = (name) => `${new RegExp(`<${name}>(.*?)<`).exec(granted)[1]}\n`;
    const { sh, save } = setUp({
      secrets: {
        accessKeyId: field('AccessKeyId'),
        secretAccessKey: field('SecretAccessKey'),
        token: field('SessionToken'),
      },
    });
    sh('echo one > f');
    await expect(save('f', at('session'))).rejects.toThrow('refused access');
    await save('f', at('session', { sessionToken: secret('token') }));
    expect(await minioClient(server).read('tests/session')).toBe('one\n');
  });

  test.each([
    [{ secretKey: secret('wrong') }, 'refused access (403 SignatureDoesNotMatch); check the keys'],
    [{ accessKey: undefined, secretKey: undefined }, 'refused access (403 AccessDenied); give accessKeySecret'],
    [{ secretKey: undefined }, 'must both be given'],
    [{ secretKey: secret('none') }, 'Secret "login" has no key "none"'],
    [{ sessionToken: secret('lines') }, /key "lines" of Secret "login" must be one line of ASCII$/],
    [{ insecure: false }, 'does not speak TLS'],
    [{ endpoint: 'me:hush@127.0.0.1' }, /: the endpoint must be a server's address, with no user, password or query$/],
    [{ addressingStyle: 'virtual-hosted' }, "needs an endpoint's name"],
    [{ region: 'x/y' }, "is not a region's name"],
    [{ encryption: { customerKey: secret('wrong') } }, 'only over TLS'],
  ])('mistake %# is one clear error', async (change, message) => {
    const { sh, load, save, folder } = setUp({ secrets: { lines: 'one\ntwo' } });
    sh('head -c 3000000 /dev/zero > f');
    await expect(load(at('k', change))).rejects.toThrow(message);
    await expect(save('f', at('k', change))).rejects.toThrow(message);
    expect(readdirSync(folder)).toEqual(['f']);
  });

  test.each([
    ['s3.amazonaws.com', 'tests', {}, 'tests.s3.us-east-1.amazonaws.com/k', 'us-east-1'],
    ['s3.amazonaws.com', 'tests', { region: 'eu-west-2' }, 'tests.s3.eu-west-2.amazonaws.com/k', 'eu-west-2'],
    [
      's3-us-gov-west-1.amazonaws.com',
      'tests',
      { addressingStyle: 'path' },
      's3.us-gov-west-1.amazonaws.com/tests/k',
      'us-gov-west-1',
    ],
    ['s3.cn-north-1.amazonaws.com.cn', 'Old_Name', {}, 's3.cn-north-1.amazonaws.com.cn/Old_Name/k', 'cn-north-1'],
    [
      'http://oss-cn-hangzhou-internal.aliyuncs.com',
      'tests',
      { kind: 'oss' },
      'tests.oss-cn-hangzhou-internal.aliyuncs.com/k',
      'cn-hangzhou',
    ],
    ['store.test:9000', 'tests', {}, 'store.test:9000/tests/k', 'us-east-1'],
  ])('at %s, bucket %s with %j is %s', async (endpoint, bucket, more, address, region) => {
    const seen = [];
    const front = await inFrontOf(server, ({ url, headers }, response) => {
      seen.push(headers.host + url, headers.authorization.split('/')[2]);
      return response.end('one');
    });
    await setUp({ port: front.port }).load(at('k', { endpoint, bucket, ...more }));
    expect(seen).toEqual([address, region]);
  });
});

describe('MinIO with TLS, in a region', () => {
  let tls;
  const settings = { MINIO_SITE_REGION: 'eu-west-2', MINIO_DOMAIN: 'store.test' };
  const server = running(['minio', 'openssl'], () => startMinio({ tls: (tls = makeCertificate()), settings }));
  const at = (key: string, more = {}) => s3At(server, key, { insecure: false, ca: secret('ca'), ...more });
  const trusting = () => setUp({ secrets: { ca: tls.cert, password: 'open sesame' } });

  test('its authority must be given, and its region is found', async () => {
    const { sh, save, load, hosts } = trusting();
    sh('echo one > f');
    await expect(save('f', at('k', { ca: undefined }))).rejects.toThrow(/self.signed certificate/);
    await save('f', at('k'));
    await expect(load(at('k', { region: 'eu-west-1' }))).rejects.toThrow('is in region "eu-west-2", not "eu-west-1"');
    await load(at('k', { endpoint: `store.test:${server.port}`, addressingStyle: 'virtual-hosted' }));
    expect(sh('cat loaded')).toBe('one\n');
    expect(hosts).toContain('tests.store.test');
  });

  test("a customer's key is needed to read what it wrote, in parts too", async () => {
    const { sh, save, load } = trusting();
    sh('head -c 17000000 /dev/urandom > f');
    const withKey = (name) => at('sealed', { encryption: { customerKey: secret(name) } });
    await save('f', withKey('password'));
    await expect(load(at('sealed'))).rejects.toThrow('400 InvalidRequest');
    await expect(load(withKey('wrong'))).rejects.toThrow('refused access');
    await load(withKey('password'));
    expect(sh('cmp f loaded && echo same')).toBe('same\n');
  });
});

test("a customer's key is derived as Argo derives it", async () => {
  const location = { bucket: 'tests', encryption: { customerKey: secret('password') } };
  const config = configOf({ 'Secret/login': { password: 'open sesame' } });
  const headers = await encryptionOf(location, new URL('https://store.test'), { config }).accessing('sealed');
  // From Argon2's reference program: argon2 testssealed -id -t 1 -k 65536 -p 4 -l 32
  expect(Buffer.from(headers['x-amz-server-side-encryption-customer-key'], 'base64').toString('hex')).toBe(
    '5db6f673bb49e88f7fa1f1672b823fd86ba4125d40b1b527a9a22a9567572e7c',
  );
});

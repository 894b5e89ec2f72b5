import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { exchange } from '../../src/artifacts/transfer/exchange.ts';
import { connectDirectly } from '../../src/http/index.ts';
import { MachineError } from '../../src/system/index.ts';
import { serve } from '../support/servers.ts';
import { inFrontOf, running, s3At, setUp } from './fixture.ts';
import { minioClient, startMinio } from './servers.ts';

const failure = (code: string) => `<Error><Code>${code}</Code><Message>It went wrong.</Message></Error>`;
const cut = (response) => response.writeHead(200, { 'content-length': 9 }).write('x', () => response.destroy()) || true;

describe('between the engine and MinIO', () => {
  const server = running(['minio'], startMinio);

  test('every kind of request survives a passing fault', async () => {
    const met = new Set<string>();
    const front = await inFrontOf(server, async (request, response) => {
      const what = `${request.method} ${request.url}`;
      if (met.has(what)) return false;
      met.add(what);
      if (request.method === 'GET') return what.endsWith('flaky') ? response.destroy() : cut(response);
      if (what.includes('partNumber=1')) return request.socket.destroy();
      await buffer(request);
      // S3 can fail to complete an upload after it has sent its status.
      if (/^POST.*uploadId/.test(what)) return response.end(`  ${failure('InternalError')}`);
      return response.writeHead(503).end('<html>busy');
    });
    await minioClient(server).send('PUT', 'tests');
    const { sh, save, load } = setUp();
    sh('mkdir d; head -c 17000000 /dev/urandom > d/large; echo one > d/small');
    await save('d', s3At(front, 'flaky', { createBucket: undefined }));
    await load(s3At(front, 'flaky'));
    expect(sh('diff -r d loaded && echo same')).toBe('same\n');
  });

  test.each([
    ['fails', 'answered 507 XMinioStorageFull: It went wrong'],
    ['is stopped', 'it was stopped'],
  ])('an upload that %s leaves no parts behind', async (how, message) => {
    const stop = new AbortController();
    const uploads = () => minioClient(server).read('tests?uploads&prefix=parts');
    let during = '';
    const front = await inFrontOf(server, async (request, response) => {
      if (!request.url.includes('partNumber=2')) return false;
      await buffer(request);
      during = await uploads();
      if (how === 'is stopped') stop.abort();
      return response.writeHead(507).end(failure('XMinioStorageFull'));
    });
    const { sh, save, load } = setUp({ signal: stop.signal });
    sh('head -c 17000000 /dev/zero > f');
    await expect(save('f', s3At(front, 'parts'))).rejects.toThrow(message);
    expect(during).toContain('<Upload>');
    expect(await uploads()).not.toContain('<Upload>');
    if (how === 'fails') expect(await load(s3At(server, 'parts'))).toBe(false);
  });

  test("a full disk is the machine's fault, and leaves nothing", async (context) => {
    const { sh, save, load, folder } = setUp();
    sh('mkdir small; head -c 3000000 /dev/zero > f');
    const mounted = spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=1m', 'tmpfs', `${folder}/small`]);
    context.skip(mounted.status !== 0, 'mounting a small disk needs root on Linux');
    onTestFinished(() => void spawnSync('umount', ['-l', `${folder}/small`]));
    await save('f', s3At(server, 'too-large'));
    const error = await load(s3At(server, 'too-large'), 'small/f').catch((thrown) => thrown);
    expect(error).toBeInstanceOf(MachineError);
    expect(error.message).toContain('no space left on device');
    expect(readdirSync(`${folder}/small`)).toEqual([]);
  });
});

describe('a server that misbehaves', () => {
  const at = (port: number) => s3At({ endpoint: `127.0.0.1:${port}` }, 'd');
  const listing = (keys: string[], rest = '') =>
    `<ListBucketResult>${keys.map((key) => `<Contents><Key>${key}</Key></Contents>`).join('')}${rest}</ListBucketResult>`;

  test('by always cutting the connection is given up on', async () => {
    const port = await serve((_, response) => cut(response));
    const { load, folder } = setUp();
    await expect(load(at(port))).rejects.toThrow(
      `artifact "a" can't be loaded: bucket "tests" at 127.0.0.1:${port} cut the connection (tried 4 times)`,
    );
    expect(readdirSync(folder)).toEqual([]);
  });

  test.each([
    [listing(['d/../../../escaped']), 'leads out of its folder'],
    [listing(['d/../../../escaped/']), 'leads out of its folder'],
    [listing(['/escaped']), 'is not under "d/"'],
    [listing(['d/a', 'd/a/b']), 'both a file and a folder'],
    [listing([], '<IsTruncated>true</IsTruncated>'), "can't list past its first page"],
    [listing([], '<IsTruncated>true</IsTruncated><NextContinuationToken>t</NextContinuationToken>'), 'in a circle'],
    ['<html>Sign in</html>', 'did not answer as an object store does'],
  ])('by listing %s writes nothing', async (page, message) => {
    const port = await serve(({ url }, response) => {
      if (url === '/tests/d') response.writeHead(404).end(failure('NoSuchKey'));
      else response.end(url.includes('list-type') ? page : 'content');
    });
    const { sh, load } = setUp();
    sh('mkdir -p deep/down');
    await expect(load(at(port), 'deep/down/loaded')).rejects.toThrow(message);
    expect(sh('find . | sort')).toBe('.\n./deep\n./deep/down\n');
  });

  test('by falling silent is given up on, as a passing fault', async () => {
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    onTestFinished(() => void vi.useRealTimers());
    const url = `http://127.0.0.1:${await serve(() => vi.advanceTimersByTime(120_000))}/`;
    const asking = exchange({ name: 'it', connect: connectDirectly }, { url }, () => 0, new AbortController().signal);
    await expect(asking).rejects.toMatchObject({ message: 'it was silent for 120s', facts: { transient: true } });
  });

  test('by being down is waited for only once, however many objects are to go', async () => {
    let requests = 0;
    const port = await serve((_, response) => response.writeHead(503).end(String(++requests)));
    const left = await setUp().removeAll(['a', 'b'].map((key) => ({ ...at(port), key })));
    expect([...left.values()]).toEqual(['a', 'b'].map((key) => expect.stringMatching(`^key "${key}" .* answered 503`)));
    expect(requests).toBe(4);
  });

  test('by redirecting is not followed with the login', async () => {
    let followed = false;
    const other = await serve((_, response) => response.end(String((followed = true))));
    const port = await serve((_, response) =>
      response.writeHead(307, { location: `http://127.0.0.1:${other}/` }).end(),
    );
    await expect(setUp().load(at(port))).rejects.toThrow('answered 307 Temporary Redirect');
    expect(followed).toBe(false);
  });
});

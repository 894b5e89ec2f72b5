import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { Header } from 'tar';
import { describe, expect, test } from 'vitest';
import { configOf, testFolder } from '../../test/support/pods.ts';
import { serve } from '../../test/support/servers.ts';
import { PlanError, type Archive, type ArtifactLocation } from '../pod/index.ts';
import { createArtifactStore } from './index.ts';

const { signal } = new AbortController();
const key = (name: string, bucket?: string) => ({ kind: 'repository', key: name, bucket }) as const;
const secret = (name: string) => ({ from: { kind: 'Secret', name: 'login' }, key: name }) as const;

function setUp(port = 0) {
  const folder = testFolder();
  const store = createArtifactStore({
    repositoryFolder: `${folder}/repository`,
    config: configOf({ 'Secret/login': { user: 'ada', password: 'hush' } }),
    connect: async () => connect(port, '127.0.0.1'),
  });
  return {
    folder,
    store,
    sh: (script: string) => execFileSync('sh', ['-ec', script], { cwd: folder }).toString(),
    save: (path: string, to: ArtifactLocation, archive: Archive = { kind: 'none' }) =>
      store.save({ name: 'a', path: `/in/step/${path}`, to, archive }, `${folder}/${path}`, signal),
    load: (from: ArtifactLocation, more = {}) => store.load({ name: 'a', from, ...more }, `${folder}/loaded`, signal),
  };
}

describe.each(['tar', 'zip', 'none'] as const)('with archive %s', (kind) => {
  test('a folder keeps its files, modes, links, long names and empty folders', async () => {
    const { folder, sh, save, load } = setUp();
    const long = 'é'.repeat(100);
    sh(
      `mkdir -p d/empty d/${long}; cd d; echo run > ${long}/${long}; : > nothing; chmod 751 nothing; ln -s ${long}/${long} link`,
    );
    writeFileSync(`${folder}/d/large`, randomBytes(3_000_001));
    await save('d', key('k'), { kind });
    expect(await load(key('k'), { archive: { kind } })).toBe(true);
    expect(sh('diff -r d loaded; readlink loaded/link')).toBe(`${long}/${long}\n`);
    expect(statSync(`${folder}/loaded/nothing`).mode & 0o777).toBe(0o751);
    expect(readdirSync(folder).sort()).toEqual(['d', 'loaded', 'repository']);
  });

  test('a file arrives as a file', async () => {
    const { sh, save, load } = setUp();
    sh('echo one > f');
    await save('f', key('k'), { kind });
    await load(key('k'), { archive: { kind } });
    expect(sh('cat loaded')).toBe('one\n');
  });

  test('a FIFO is refused rather than waited on', async () => {
    const { sh, save } = setUp();
    sh('mkfifo f');
    await expect(save('f', key('k'), { kind })).rejects.toThrow('neither a file nor a folder');
  });
});

describe('archives', () => {
  test("tar itself reads ours, under the step's name for the file", async () => {
    const { folder, sh, store } = setUp();
    sh('mkdir real; echo one > real/f');
    await store.save(
      { name: 'a', path: '/out/link/', to: key('k'), archive: { kind: 'tar', compressionLevel: 0 } },
      `${folder}/real`,
      signal,
    );
    expect(sh('tar -tzf repository/default/k')).toBe('link/\nlink/f\n');
  });

  test.each([
    ['tar -czf f a b hard', {}, 'cd loaded; cat a b hard', '1\n2\n1\n'],
    ['mkdir d; mv a d; tar -czf f -C d .', {}, 'cat loaded', '1\n'],
    ['tar -cf f a b', { archive: { kind: 'tar' } }, 'ls loaded', 'a\nb\n'],
    ['tar -czf f a b', { archive: { kind: 'none' } }, 'cmp f loaded', ''],
    ['tar -cf f a b', {}, 'cmp f loaded', ''],
    ['seq 1000 | gzip > f', {}, 'cmp f loaded', ''],
    [': > f', {}, 'cmp f loaded', ''],
    [
      'tar -czf f a b',
      { mode: 0o750, recurseMode: true },
      'find loaded -perm 750 | sort',
      'loaded\nloaded/a\nloaded/b\n',
    ],
    ['tar -czf f a b', { mode: 0o750 }, 'find loaded -perm 750', 'loaded\n'],
  ])('`%s` loaded with %j', async (make, more, look, seen) => {
    const { sh, save, load } = setUp();
    sh(`echo 1 > a; echo 2 > b; ln a hard; ${make}`);
    await save('f', key('k'));
    await load(key('k'), more);
    expect(sh(look)).toBe(seen);
  });

  test.each([
    ['seq 100000 > a; tar -czf whole a; head -c 9000 whole > f', undefined],
    ['seq 100000 > a; tar -cf whole a; head -c 9000 whole | gzip > f', undefined],
    ['seq 1000 > f', { kind: 'tar' }],
    ['seq 1000 > f', { kind: 'zip' }],
  ])('a broken one is an error, and leaves nothing: %s', async (make, archive) => {
    const { folder, sh, save, load } = setUp();
    sh(make);
    await save('f', key('k'));
    await expect(load(key('k'), { archive })).rejects.toThrow(PlanError);
    expect(readdirSync(folder).filter((name) => name.startsWith('loaded'))).toEqual([]);
  });

  test('a zip whose content is damaged is refused', async () => {
    const { folder, sh, save, load } = setUp();
    const content = randomBytes(1000);
    writeFileSync(`${folder}/f`, content);
    await save('f', key('k'), { kind: 'zip' });
    const zip = readFileSync(`${folder}/repository/default/k`);
    zip[zip.indexOf(content)] ^= 1;
    writeFileSync(`${folder}/repository/default/k`, zip);
    await expect(load(key('k'), { archive: { kind: 'zip' } })).rejects.toThrow('"f" is damaged');
    expect(sh('ls')).toBe('f\nrepository\n');
  });

  test('a name that is not UTF-8 is refused as such', async () => {
    const { sh, save } = setUp();
    sh('mkdir d; touch "d/a$(printf \'\\351\')"');
    await expect(save('d', key('k'), { kind: 'tar' })).rejects.toThrow('"a\uFFFD" in "d" is not UTF-8; rename it');
  });

  const link = (path: string, linkpath: string) => ({ path, linkpath, type: 'SymbolicLink' });
  test.each([
    [[{ path: '../../outside/x' }]],
    [[{ path: '../../outside/x', type: 'Directory' }]],
    [[link('l', '../../outside'), { path: 'l/x' }]],
    [[link('l', '/outside')]],
    [[link('up', 'here/..'), link('here', '.')]],
    [[{ path: 'h', linkpath: '../../f', type: 'Link' }]],
  ])('nothing leaves its folder: %j', async (entries) => {
    const { folder, save, load } = setUp();
    mkdirSync(`${folder}/outside`);
    const blocks = entries.map((entry) => {
      const block = Buffer.alloc(512);
      new Header({ type: 'File', size: 0, mode: 0o644, ...entry }).encode(block);
      return block;
    });
    writeFileSync(`${folder}/f`, gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)])));
    await save('f', key('k'));
    await expect(load(key('k'))).rejects.toThrow('leads out of its folder');
    expect(readdirSync(`${folder}/outside`)).toEqual([]);
  });
});

describe('the repository', () => {
  test('lists and deletes by key or folder, and keeps buckets apart', async () => {
    const { sh, store, save, load } = setUp();
    sh('mkdir d; touch f d/x');
    await Promise.all([
      save('f', key('/run/b')),
      save('d', key('run/a/')),
      save('f', key('run/c', 'other')),
      save('f', key('running')),
    ]);
    expect(await store.list(key('run/'), signal)).toEqual(['run/a/x', 'run/b']);
    await store.remove(key('run/a/x'), signal);
    expect(await load(key('run/a'))).toBe(false);
    await store.remove(key('run'), signal);
    await store.remove(key('run'), signal);
    expect([await store.list(key(''), signal), await store.list(key('', 'other'), signal)]).toEqual([
      ['running'],
      ['run/c'],
    ]);
  });

  test('folders saved under one key at once add up', async () => {
    const { sh, store, save } = setUp();
    const parts = ['0', '1', '2', '3', '4', '5'];
    sh(`for n in ${parts.join(' ')}; do mkdir -p $n/sub; touch $n/sub/$n; done`);
    await Promise.all(parts.map((part) => save(part, key('all'))));
    expect(await store.list(key('all'), signal)).toEqual(parts.map((part) => `all/sub/${part}`));
  });

  test.each([key('../x'), key('x', '..'), key('x', 'a/b'), key('/'), key('d/link/x')])(
    'refuses to write or delete %j',
    async (location) => {
      const { folder, sh, store, save } = setUp();
      sh(`mkdir d; touch f; ln -s ${folder} d/link`);
      await save('d', key('d'));
      await expect(save('f', location)).rejects.toThrow(PlanError);
      await expect(store.remove(location, signal)).rejects.toThrow(PlanError);
    },
  );
});

describe('http', () => {
  async function withServer() {
    const files = new Map<string, Buffer>();
    const port = await serve(async (request, response) => {
      const body = await buffer(request);
      const path = request.url!;
      if (request.headers.authorization !== `Basic ${btoa('ada:hush')}`) return response.writeHead(401).end();
      if (path === '/moved') return response.writeHead(307, { location: '/file' }).end();
      if (path === '/cut') return response.writeHead(200, { 'content-length': 9 }).write('x', () => response.destroy());
      if (request.method === 'PUT') files.set(path, body);
      return response.writeHead(files.has(path) ? 200 : 404).end(files.get(path));
    });
    return setUp(port);
  }
  const url = (path: string) =>
    ({
      kind: 'http',
      url: `http://files.test${path}`,
      username: secret('user'),
      password: secret('password'),
    }) as const;

  test.each(['tar', 'none'] as const)('uploads and downloads with a login, through redirects, as %s', async (kind) => {
    const { folder, save, load } = await withServer();
    const content = randomBytes(1_000_000);
    writeFileSync(`${folder}/f`, content);
    await save('f', url('/moved'), { kind });
    await load(url('/moved'));
    expect(readFileSync(`${folder}/loaded`).equals(content)).toBe(true);
  });

  test('only a 404 means that it is missing, and errors keep credentials to themselves', async () => {
    const { load } = await withServer();
    expect(await load(url('/none'))).toBe(false);
    await expect(load(url('/cut'))).rejects.toThrow(PlanError);
    await expect(load({ kind: 'http', url: 'http://me:pass@files.test/f?token=t' })).rejects.toThrow(
      `artifact "a" can't be loaded: http://files.test/f answered 401 Unauthorized`,
    );
  });
});

test('what a killed engine left half saved goes after a day', async () => {
  const { sh, save } = setUp();
  sh('mkdir -p repository/staging/old repository/staging/new; touch f; touch -t 200001010000 repository/staging/old');
  await save('f', key('k'));
  expect(sh('ls repository/staging')).toBe('new\n');
});

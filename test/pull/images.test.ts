import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { digestOf } from '../../src/images/digest.ts';
import { listCachedImages, pruneImages, Repository, type PullProgress } from '../../src/images/index.ts';
import { forThisPlatform } from '../../src/images/platform.ts';
import { findTool } from '../../src/system/index.ts';
import { LAYER_TYPE, tarOf } from '../support/oci-image.ts';
import { inFrontOf } from '../support/registry.ts';
import { layer, never, pullFixture } from './pulling.ts';

const { open, push, pull, hold, failure, newFolder } = pullFixture();
const asked = ({ requests }) => requests.splice(0).map(({ method, url }) => `${method} ${url.split('/').at(-2)}`);

test("takes this machine's image from an index, by tag or digest, and applies whiteouts", async () => {
  const layers = [
    [...layer('a'), ...layer('b')],
    [{ path: '.wh.a', content: '' }, ...layer('c')],
  ];
  const digest = await push(
    'multi:1',
    { layers: [layer('other')], platform: 'linux/mips' },
    { layers, config: { Env: ['A=b'] } },
  );
  expect(await hold(`${await open()}/multi:1`)).toMatchObject({ digest, env: [['A', 'b']] });
  expect(await pull(`${await open()}/multi@${digest}`)).toEqual(['b', 'c']);
});

test.each([
  ['linux/amd64', ['unknown/unknown', 'linux/amd64/v3', 'linux/amd64', 'linux/amd64'], 2],
  ['linux/amd64', ['windows/amd64', 'linux/amd64/v2'], 1],
  ['linux/arm64', ['linux/arm/v7', 'linux/arm64/v9', 'linux/arm64/v8'], 2],
  ['linux/arm', ['linux/arm/v5', 'linux/arm64', 'linux/arm/v7'], 2],
])('%s chooses among %j', (machine, platforms, index) => {
  const entries = platforms
    .map((name) => name.split('/'))
    .map(([os, architecture, variant]) => ({ platform: { os, architecture, variant } }));
  expect(forThisPlatform([{ ...entries[index], mediaType: 'application/future' }, ...entries], machine)).toBe(
    entries[index],
  );
});

test('unpacks zstd, in several frames and with frames to skip', async ({ skip }) => {
  skip(!findTool('zstd'), 'zstd is not installed');
  const content = Buffer.concat([layer('')[0].content, Buffer.alloc(3_000_000, 'text'), layer('')[0].content]);
  const tar = tarOf([{ path: 'big', content }]);
  const zstd = (input: Buffer) => execFileSync('zstd', ['-c'], { input });
  const skippable = Buffer.from('502a4d1802000000ffff', 'hex');
  const bytes = Buffer.concat([zstd(tar.subarray(0, 70_000)), skippable, zstd(tar.subarray(70_000)), skippable]);
  const mediaType = `${LAYER_TYPE}+zstd`;
  await push('zstd:1', { layers: [{ mediaType, bytes }], diffIds: [digestOf(tar)] });
  expect(fs.readFileSync(join((await hold(`${await open()}/zstd:1`)).root, 'big')).equals(content)).toBe(true);
  await push('zstd:short', { layers: [{ mediaType, bytes: bytes.subarray(0, 150_000) }] });
  expect(await failure(`${await open()}/zstd:short`)).toContain('cannot be unpacked');
});

test('downloads layers side by side, each once, and tells how far it is', async () => {
  const [a, b, c] = ['a', 'b', 'c'].map(layer);
  await push('wide:1', { layers: [a, b, a, c] });
  await push('wide:2', { layers: [a, b, layer('d')] });
  let layers = 0;
  // No layer is sent until three are wanted.
  const front = await inFrontOf(
    await open(),
    ({ isLayer }) => isLayer && ++layers && expect.poll(() => layers, { timeout: 60_000 }).toBeGreaterThan(2),
  );
  const [cacheFolder, told] = [newFolder(), [] as PullProgress[]];
  const pulls = [
    pull(`${front.host}/wide:1`, { cacheFolder, onPull: (progress) => told.push(progress) }),
    pull(`${front.host}/wide:2`, { cacheFolder }),
  ];
  expect(await Promise.all(pulls)).toEqual([
    ['a', 'b', 'c'],
    ['a', 'b', 'd'],
  ]);
  expect(layers).toBe(4);
  expect([...new Set(told.map(({ stage }) => stage))]).toEqual(['downloading', 'unpacking', 'done']);
  expect(told.at(-1)!.bytes).toBe(told[0].totalBytes);
});

test.for([
  ['1', undefined, 'old'],
  ['1', 'Always', 'new'],
  ['1', 'Never', 'old'],
  ['latest', undefined, 'new'],
  ['latest', 'IfNotPresent', 'old'],
] as const)('after tag %s has moved, policy %s gives the %s image', async ([tag, policy, expected]) => {
  const [front, cacheFolder] = [await inFrontOf(await open()), newFolder()];
  const reference = `${front.host}/moving${tag === 'latest' ? '' : `:${tag}`}`;
  await push(`moving:${tag}`, { layers: [layer('old')] });
  await pull(reference, { cacheFolder });
  await push(`moving:${tag}`, { layers: [layer('new')] });
  expect(await pull(reference, { cacheFolder, policy, settings: { offline: true } })).toEqual(['old']);
  expect(await pull(reference, { cacheFolder, policy })).toEqual([expected]);
  asked(front);
  expect(await pull(reference, { cacheFolder, policy })).toEqual([expected]);
  expect(asked(front)).toEqual(expected === 'new' ? ['HEAD manifests'] : []);
});

test('what is not cached is refused offline or under Never, without a request', async () => {
  const front = await inFrontOf(await open());
  expect(await failure(`${front.host}/a:1`, { settings: { offline: true } })).toContain('--offline');
  expect(await failure(`${front.host}/a:1`, { policy: 'Never' })).toContain('imagePullPolicy is Never');
  expect(front.requests).toEqual([]);
});

test('while the registry is down, a cached `latest` is used with a warning, unless Always is asked for', async () => {
  await push('down:latest', { layers: [layer('a')] });
  let isDown = false;
  const front = await inFrontOf(await open(), ({ response }) => isDown && response.destroy());
  const [cacheFolder, warnings] = [newFolder(), [] as string[]];
  await pull(`${front.host}/down`, { cacheFolder });
  isDown = true;
  expect(await pull(`${front.host}/down`, { cacheFolder, warn: (message) => warnings.push(message) })).toEqual(['a']);
  expect(warnings).toEqual([expect.stringContaining('may be out of date')]);
  expect(await failure(`${front.host}/down`, { cacheFolder, policy: 'Always' })).toContain('was cut');
});

test('mirrors are tried in order, and the registry last', async () => {
  await push('hub/library/tool:1', { layers: [layer('mirrored')] });
  await push('tool:1', { layers: [layer('own')] });
  const [front, registry] = [await inFrontOf(await open()), await open()];
  const registryMirrors = [`http://${front.host}/empty`, `other.test=${front.host}/no`, `${front.host}/hub/`];
  expect(await pull('tool:1', { settings: { registryMirrors } })).toEqual(['mirrored']);
  expect(front.requests.map(({ url }) => url!.replace(/sha256:\w+/, ''))).toEqual([
    '/v2/empty/library/tool/manifests/1?ns=docker.io',
    '/v2/hub/library/tool/manifests/1?ns=docker.io',
    '/v2/hub/library/tool/blobs/?ns=docker.io',
    '/v2/hub/library/tool/blobs/?ns=docker.io',
  ]);
  const settings = { registryMirrors: [`*=${front.host}/empty`] };
  expect(await pull(`${registry}/tool:1`, { settings })).toEqual(['own']);
  expect(await failure(`${registry}/tool:2`, { settings })).toMatch(/at the mirror, .*; then .* has no image tool:2/);
});

test('a repository gives its manifest and blobs by itself, and again offline', async () => {
  const bytes = Buffer.from('kind: Task');
  const digest = await push('bundle:1', { layers: [{ mediaType: LAYER_TYPE, bytes }], platform: 'any/thing' });
  const cacheFolder = newFolder();
  for (const offline of [false, true]) {
    const repository = new Repository(`${await open()}/bundle:1`, { cacheFolder, settings: { offline } });
    const manifest = await repository.resolve(never);
    expect([manifest.digest, await repository.read(manifest.layers[0], never)]).toEqual([digest, bytes]);
    manifest.remember();
  }
});

test('pruning spares what is recent or in use, and the downloads that those need', async () => {
  const [base, cacheFolder, registry] = [layer('base'), newFolder(), await open()];
  for (const tag of ['held', 'idle']) await push(`prune:${tag}`, { layers: [base, layer(tag)] });
  const [held, idle] = [`${registry}/prune:held`, `${registry}/prune:idle`];
  const running = await hold(held, { cacheFolder });
  await pull(idle, { cacheFolder });
  const listed = listCachedImages(cacheFolder);
  expect(listed).toMatchObject([{ names: [idle], bytes: 200_000 }, { names: [held] }]);
  expect(await pruneImages(cacheFolder, { unusedSince: listed[1].lastUsedAt })).toEqual({
    removed: [],
    inUse: [],
    freedBytes: 0,
  });

  const planned = await pruneImages(cacheFolder, { unusedSince: Infinity, dryRun: true });
  expect(listCachedImages(cacheFolder)).toEqual(listed);
  expect(await pruneImages(cacheFolder, { unusedSince: Infinity })).toEqual(planned);
  expect(planned).toMatchObject({ removed: [{ names: [idle] }], inUse: [{ names: [held] }] });
  expect(Math.floor(planned.freedBytes / 100_000)).toBe(3);
  expect(await pull(held, { cacheFolder, policy: 'Never' })).toEqual(['base', 'held']);
  expect(await failure(idle, { cacheFolder, policy: 'Never' })).toContain('not in the cache');

  running.release();
  await pruneImages(cacheFolder, { unusedSince: Infinity });
  const left = fs.readdirSync(cacheFolder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  expect(left.map(({ name }) => name)).toEqual(['lock']);
});

test('pruning in the middle of a pull takes nothing from it', async () => {
  await push('prune:busy', { layers: [layer('a'), layer('b')] });
  const cacheFolder = newFolder();
  const front = await inFrontOf(await open(), async ({ isLayer, sendOnly, response, answer }) => {
    if (isLayer) await sendOnly(20_000);
    await pruneImages(cacheFolder, { unusedSince: Infinity });
    if (isLayer) response.end(answer.body.subarray(20_000));
  });
  expect(await pull(`${front.host}/prune:busy`, { cacheFolder })).toEqual(['a', 'b']);
  expect(await pull(`${front.host}/prune:busy`, { cacheFolder, policy: 'Never' })).toEqual(['a', 'b']);
});

test('a pull that finds its image unchanged leaves it in the cache, though a prune came between', async () => {
  await push('prune:again', { layers: [layer('a')] });
  const cacheFolder = newFolder();
  const front = await inFrontOf(await open(), () => pruneImages(cacheFolder, { unusedSince: Infinity }).then(() => {}));
  for (const policy of ['Always', 'Always', 'Never'] as const)
    expect(await pull(`${front.host}/prune:again`, { cacheFolder, policy }), policy).toEqual(['a']);
});

test('a manifest that was pruned after it was read is put back when its image is remembered', async () => {
  await push('prune:read', { layers: [layer('a')] });
  const [reference, cacheFolder] = [`${await open()}/prune:read`, newFolder()];
  await pull(reference, { cacheFolder });
  const resolve = () => new Repository(reference, { cacheFolder, policy: 'Never' }).resolve(never);
  const resolved = await resolve();
  await pruneImages(cacheFolder, { unusedSince: Infinity });
  resolved.remember();
  expect((await resolve()).digest).toBe(resolved.digest);
});

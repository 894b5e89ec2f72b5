import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { digestOf } from '../../src/images/digest.ts';
import { ContentStore } from '../../src/images/registry/content-store.ts';
import { inFrontOf, type Exchange } from '../support/registry.ts';
import { freePort } from '../support/servers.ts';
import { layer, pullFixture } from './pulling.ts';

const { open, withTls, push, pull, failure, newFolder } = pullFixture();
const layers = [layer('a'), layer('b')];

const flip = ({ answer }: Exchange) => void (answer.body[answer.body.length - 3] ^= 1);
const asks = ({ request }: Exchange, what: string) => request.url!.includes(what);
const cutAfter = (bytes: number) => async (exchange: Exchange) => {
  await exchange.sendOnly(bytes);
  exchange.response.socket!.end();
};
const replace = ({ response }: Exchange, body: string | Buffer, status = 200, headers = {}) =>
  response.writeHead(status, headers).end(body);

test.for<[string, (exchange: Exchange) => unknown, RegExp]>([
  ['a changed layer', (it) => it.isLayer && flip(it), /sent the wrong content for sha256:/],
  ['a changed configuration', (it) => asks(it, 'blobs') && !it.isLayer && flip(it), /sent the wrong content/],
  ['a changed manifest', (it) => asks(it, 'manifests') && flip(it), /sent the wrong content/],
  ['a layer that is too long', (it) => it.isLayer && replace(it, Buffer.alloc(200_000)), /more than the \d+ bytes/],
  ['a missing layer', (it) => it.isLayer && replace(it, '', 404), /has no blob sha256:/],
  ['a connection that is always cut', (it) => it.isLayer && cutAfter(0)(it), /connection to .* was cut/],
  ['a login page', (it) => replace(it, '<html>'), /its manifest is not JSON/],
  ['a huge manifest', (it) => replace(it, Buffer.alloc(5_000_000)), /manifest is larger than/],
  ['a schema 1 manifest', (it) => replace(it, '{"schemaVersion":1}'), /schema 1/],
  ['a path for a digest', (it) => replace(it, '{"config":{"digest":"sha256:../x","size":1}}'), /not a sha256/],
  [
    'a limit that lasts an hour',
    (it) => replace(it, '{"errors":[{"message":"slow\\n[down]"}]}', 429, { 'retry-after': '3600' }),
    /answered 429: slow \[down\]/,
  ],
])('%s is one clear error, and the next pull works', async ([, meddle, message]) => {
  await push('sound:1', { layers });
  let isBroken = true;
  const front = await inFrontOf(await open(), (exchange) => isBroken && meddle(exchange));
  const [reference, cacheFolder] = [`${front.host}/sound:1`, newFolder()];
  expect(await failure(reference, { cacheFolder })).toMatch(message);
  expect(
    fs.readdirSync(cacheFolder, { recursive: true }).filter((path) => /drafts\/|\.draft|names\//.test(`${path}`)),
  ).toEqual([]);
  isBroken = false;
  expect(await pull(reference, { cacheFolder })).toEqual(['a', 'b']);
});

test('what is missing or unfit is named', async () => {
  const registry = await open();
  await push('unfit:mips', { layers, platform: 'linux/mips' });
  await push('unfit:diff', { layers, diffIds: layers.map(() => digestOf(Buffer.from(''))) });
  expect(await failure(`${registry}/unfit:2`)).toContain(`${registry} has no image unfit:2 (404: manifest unknown)`);
  expect(await failure(`${registry}/unfit:mips`)).toContain('it is built for linux/mips');
  expect(await failure(`${registry}/unfit:diff`)).toContain('does not unpack to');
  expect(await failure(`${registry}/Unfit`)).toContain('lower case');
  expect(await failure('127.0.0.1:99999/a')).toContain('not a host and port');
  expect(await failure(`127.0.0.1:${await freePort()}/a`)).toMatch(/cannot be reached .*ECONNREFUSED/);
  expect(await failure(`${await withTls()}/unfit:mips`)).toMatch(/certificate .* is not trusted .*NODE_EXTRA_CA_CERTS/);
  const settings = { registryMirrors: [`*=https://${registry}`] };
  expect(await failure(`${registry}/unfit:2`, { settings })).toContain(`--plain-http ${registry}`);
});

test('a manifest that is not the one that a digest names is refused', async () => {
  const digest = await push('sound:1', { layers });
  const front = await inFrontOf(await open(), (it) => replace(it, `${it.answer.body} `));
  expect(await failure(`${front.host}/sound@${digest}`)).toContain(`wrong content for ${digest}`);
});

test('a download that is cut again and again goes on from where it was', async () => {
  await push('cut:1', { layers: [layer('a')] });
  const front = await inFrontOf(await open(), (it) => it.isLayer && cutAfter(19_000)(it));
  expect(await pull(`${front.host}/cut:1`)).toEqual(['a']);
  expect(front.requests.flatMap(({ headers }) => headers.range ?? [])).toEqual(
    [1, 2, 3, 4, 5].map((n) => `bytes=${n * 19_000}-`),
  );
});

test('it starts again where the server ignores ranges, and after a 503', async () => {
  await push('cut:1', { layers: [layer('a')] });
  let whole: Buffer | undefined;
  let count = 0;
  const front = await inFrontOf(await open(), (it) => {
    if (++count === 1) return replace(it, '', 503);
    if (!it.isLayer) return undefined;
    if (whole) return replace(it, whole);
    whole = it.answer.body;
    return cutAfter(30_000)(it);
  });
  expect(await pull(`${front.host}/cut:1`)).toEqual(['a']);
});

test('a pull can be stopped while a server stalls', async () => {
  await push('sound:1', { layers });
  const stop = new AbortController();
  const front = await inFrontOf(
    await open(),
    (it) => it.isLayer && it.sendOnly(10).then(() => stop.abort(new Error('enough'))),
  );
  await expect(pull(`${front.host}/sound:1`, {}, stop.signal)).rejects.toThrow(/^enough$/);
});

test('damage to the cache is mended', async () => {
  await push('sound:1', { layers });
  const [reference, cacheFolder] = [`${await open()}/sound:1`, newFolder()];
  await pull(reference, { cacheFolder });
  for (const kind of ['blobs', 'names']) {
    const folder = join(new ContentStore(cacheFolder).folder, kind);
    for (const name of fs.readdirSync(folder)) fs.truncateSync(join(folder, name), 5);
    fs.rmSync(join(cacheFolder, 'sandbox-test'), { recursive: true });
    expect(await pull(reference, { cacheFolder })).toEqual(['a', 'b']);
  }
});

test("a network's login page is not cached, and a cached `latest` serves in its place", async () => {
  await push('portal:latest', { layers });
  let isCaptive = false;
  const front = await inFrontOf(await open(), (it) => isCaptive && replace(it, '<html>'));
  const [cacheFolder, warnings] = [newFolder(), [] as string[]];
  const files = () => fs.readdirSync(cacheFolder, { recursive: true });
  await pull(`${front.host}/portal`, { cacheFolder });
  const before = files();
  isCaptive = true;
  await pull(`${front.host}/portal`, { cacheFolder, warn: (message) => warnings.push(message) });
  expect([warnings, files()]).toEqual([[expect.stringMatching(/out of date: .*may be a web page/)], before]);
});

test('the next pull deletes the download of one that was killed', async () => {
  await push('sound:1', { layers });
  const cacheFolder = newFolder();
  const draft = new ContentStore(cacheFolder).newDraft();
  fs.writeFileSync(draft, 'half');
  await pull(`${await open()}/sound:1`, { cacheFolder });
  expect(fs.existsSync(draft)).toBe(false);
});

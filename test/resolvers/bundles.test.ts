import { hash } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { Header } from 'tar';
import { expect, test } from 'vitest';
import { run } from '../support/in-process.ts';
import { inFrontOf, LOGIN, registryFixture } from '../support/registry.ts';
import { scratchFolder } from '../support/windlass.ts';
import { prepare } from './prepare.ts';
import { core, resource, secret, task, taskRun, via, yaml } from './support.ts';

const registries = registryFixture();

function archive(text: string): Buffer {
  const header = new Header({ path: 'definition', size: text.length, type: 'File', mode: 0o600 });
  header.encode();
  return gzipSync(Buffer.concat([header.block!, Buffer.from(text), Buffer.alloc(1024 + (-text.length & 511))]));
}

function layerOf(definition, bytes = archive(yaml(definition))) {
  const fields = { apiVersion: 'v1', kind: definition.kind.toLowerCase(), name: definition.metadata.name };
  return {
    bytes,
    annotations: Object.fromEntries(Object.entries(fields).map(([key, value]) => [`dev.tekton.image.${key}`, value])),
  };
}

async function send(method: string, url: string, body?, type = 'application/octet-stream') {
  const base = `http://${await registries.open()}/v2/tasks/`;
  const response = await fetch(new URL(url, base), { method, body, headers: { 'content-type': type } });
  if (!response.ok) throw new Error(await response.text());
  return response.headers;
}

async function upload(bytes: Buffer, mediaType: string) {
  const digest = `sha256:${hash('sha256', bytes)}`;
  await send('PUT', `${(await send('POST', 'blobs/uploads/')).get('location')}&digest=${digest}`, bytes);
  return { mediaType, digest, size: bytes.length };
}

/** Pushes `tasks:TAG`, and gives its SHA-256. */
async function push(tag: string, contents) {
  const mediaType = 'application/vnd.oci.image.manifest.v1+json';
  const config = await upload(Buffer.from('{}'), 'application/vnd.oci.image.config.v1+json');
  const layers: object[] = [];
  for (const { bytes, annotations } of contents) {
    layers.push({ ...(await upload(bytes, 'application/vnd.oci.image.layer.v1.tar+gzip')), annotations });
  }
  const manifest = JSON.stringify({ schemaVersion: 2, mediaType, config, layers });
  await send('PUT', `manifests/${tag}`, manifest, mediaType);
  return hash('sha256', manifest);
}

const runOf = (bundle: string, params = {}) => taskRun(via('bundles', { bundle, name: 'greet', ...params }));

test("runs a bundle's Pipeline and Task, through the resolver and through v1beta1's field", async () => {
  const repository = `${await registries.open()}/tasks`;
  const bundle = `${repository}:v1`;
  const old = (definition) => ({ ...definition, apiVersion: 'tekton.dev/v1beta1' });
  const pipeline = old(resource('Pipeline', 'greet', { tasks: [{ name: 't', taskRef: { name: 'greet', bundle } }] }));
  const sha256 = await push('v1', [layerOf(pipeline), layerOf(task('bundled'))]);
  for (const started of [
    runOf(bundle),
    old(resource('PipelineRun', 'run', { pipelineRef: { name: 'greet', bundle } })),
  ]) {
    const { logs, errors, resource: ended } = await run(yaml(started, task('local')));
    expect([errors, logs]).toEqual([[], ['bundled']]);
    expect(ended!.status.provenance.refSource).toEqual({ uri: repository, digest: { sha256 }, entryPoint: 'greet' });
  }
});

test('follows a tag as it moves, and keeps working when the registry is down', async () => {
  let down = false;
  const { host } = await inFrontOf(
    await registries.open(),
    ({ response }) => down && response.writeHead(503, { 'retry-after': '3600' }).end(),
  );
  const repository = `${host}/tasks`;
  const settings = { cacheFolder: scratchFolder() };
  const [tagged, pinned] = [
    runOf(repository),
    runOf(`${repository}@sha256:${await push('latest', [layerOf(task('one'))])}`),
  ];
  for (const started of [tagged, pinned]) expect((await prepare(started, settings)).text).toContain('echo one');
  await push('latest', [layerOf(task(''), Buffer.from(yaml(task('raw layer'))))]);
  expect((await prepare(tagged, settings)).text).toContain('raw layer');
  down = true;
  expect(await prepare(pinned, settings)).toMatchObject({ text: yaml(task('one')), warnings: '' });
  expect(await prepare(tagged, settings)).toMatchObject({
    text: yaml(task('raw layer')),
    warnings: expect.stringContaining('may be out of date'),
  });
});

test("logs in with the named Secret, or the service account's", async () => {
  const host = await registries.withPasswords();
  const repository = `${host}/tasks`;
  await push('latest', [layerOf(task('private'))]);
  const auths = { [host]: LOGIN };
  const login = secret('login', { '.dockerconfigjson': JSON.stringify({ auths }) });
  const account = core('ServiceAccount', 'ci', { imagePullSecrets: [{ name: 'login' }] });
  for (const params of [{ secret: 'login' }, { serviceAccount: 'ci' }]) {
    expect((await prepare([runOf(repository, params), login, account])).text).toContain('private');
  }
  expect((await prepare([runOf(repository), login, account])).errors).toContain("can't fetch");
});

test('says what is wrong with a bundle', async () => {
  const repository = `${await registries.open()}/tasks`;
  await push('good', [layerOf(task('a'))]);
  await push('image', [{ bytes: archive('a') }]);
  await push(
    'many',
    Array.from({ length: 21 }, () => layerOf(task('a'))),
  );
  await push('huge', [layerOf(task('a'), gzipSync(Buffer.alloc(2 ** 24)))]);
  for (const [tag, params, fault] of [
    ['good', { name: 'gret' }, 'did you mean "greet"?'],
    ['good', { kind: 'Pipeline' }, 'set the param "kind" to "task"'],
    ['image', {}, 'is not a Tekton bundle'],
    ['many', {}, 'more than 20 layers'],
    ['huge', {}, 'larger than the limit'],
    ['none', {}, 'has no image tasks:none'],
    ['no tag', {}, "is not an image's name"],
  ] as const) {
    expect((await prepare(runOf(`${repository}:${tag}`, params))).errors).toContain(fault);
  }
});

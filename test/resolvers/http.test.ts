import { hash } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { serve } from '../support/servers.ts';
import { scratchFolder } from '../support/windlass.ts';
import { prepare } from './prepare.ts';
import { basic, core, resource, secret, task, taskRun, via, webServer, yaml } from './support.ts';

const runOf = (params) => taskRun(via('http', params));
const text = yaml(task('one'));

test.for(['sha256', 'sha512'])('verifies a %s digest', async (algorithm) => {
  const url = `${(await webServer({ '/t': text })).url}/t`;
  const good = await prepare(runOf({ url, digest: `${algorithm}:${hash(algorithm, text)}` }));
  expect(good).toMatchObject({ errors: '', text, origin: { uri: url, digest: { sha256: hash('sha256', text) } } });
  const bad = await prepare(runOf({ url, digest: `${algorithm}:${hash(algorithm, 'other')}` }));
  expect(bad.errors).toContain(`its digest is ${algorithm}:${hash(algorithm, text)}`);
});

test('takes a URL as the name', async () => {
  const { url } = await webServer({ '/t': text });
  expect((await prepare(taskRun({ resolver: 'http', name: `${url}/t` }))).text).toBe(text);
});

test('logs in, and keeps every credential and fetched Secret out of the cache and the pin', async () => {
  const file = yaml(secret('theirs', { key: 'hunter-fetched' }), task('one'));
  const server = await webServer({ '/t?token=hunter-query': file }, basic('me:hunter-password'));
  const url = `${server.url}/t?token=hunter-query`;
  const cacheFolder = scratchFolder();
  const login = { 'http-username': 'me', 'http-password-secret': 'login' };
  const results = [
    await prepare([runOf({ url, ...login }), secret('login', { password: 'hunter-password' })], { cacheFolder }),
    await prepare(runOf({ url: url.replace('//', '//me:hunter-password@') }), { cacheFolder }),
  ];
  expect(results.map((result) => result.text.includes('echo one'))).toEqual([true, true]);
  expect(results[1].warnings).toContain("which the run's history will keep");
  const cached = readdirSync(join(cacheFolder, 'resolvers')).map((name) =>
    readFileSync(join(cacheFolder, 'resolvers', name), 'utf8'),
  );
  expect(cached).toHaveLength(2);
  const refused = await prepare(runOf({ url }));
  expect(refused.errors).toContain('401 (access was refused)');
  expect(JSON.stringify([results, cached, refused])).not.toContain('hunter');
});

test.for([
  [404, 'answered 404 (not found) for /t'],
  ['#'.repeat(2 ** 20 + 1), 'larger than the limit of 1 MiB'],
  ['<!DOCTYPE html><p>Sign in', 'it is a web page'],
  [Buffer.from([0xff, 0, 1]), 'not UTF-8'],
  ['', 'holds no resource'],
  [resource('Pipeline', 'p', { tasks: [] }), 'holds a Pipeline of tekton.dev/v1, but a Task is needed'],
  ['kind: Task\n  bad: [', '/t:2:'],
  [resource('Task', 't', { steps: [{ image: 'a', when: [{ cel: '1 +' }] }] }), 'invalid CEL'],
] as const)('explains bad answer %#', async ([answer, fault]) => {
  const { url } = await webServer({ '/t': answer });
  expect((await prepare(runOf({ url: `${url}/t` }))).errors).toContain(fault);
});

test.for([
  [{ url: '' }, 'needs the param "url"'],
  [{ url: 'file:///nowhere' }, 'must be an http:// or https:// URL'],
  [{ digest: 'md5:00' }, '"digest" must be'],
  [{ 'http-username': 'me' }, 'needs the param "http-password-secret"'],
  [{ 'http-password-secret': 's' }, 'needs the param "http-username"'],
] as const)('refuses %j', async ([params, fault]) => {
  expect((await prepare(runOf({ url: 'http://127.0.0.1/t', ...params }), { offline: true })).errors).toContain(fault);
});

test('gives up on a silent server after fetch-timeout', async () => {
  const url = `http://127.0.0.1:${await serve(() => undefined)}/t`;
  const config = core('ConfigMap', 'http-resolver-config', { data: { 'fetch-timeout': '50ms' } });
  expect((await prepare([runOf({ url }), config])).errors).toContain('no answer within 0.05s');
});

test.for([
  [{}, 1, 'answered 503'],
  [{ 'backoff-steps': '3', 'backoff-duration': '1ms' }, 3, 'answered 503'],
  [{ 'backoff-cap': 'soon' }, 0, `"backoff-cap" can't be "soon"`],
] as const)('with %j, a server that is down is asked %i times', async ([data, times, fault]) => {
  const server = await webServer({ '/t': 503 });
  const { errors } = await prepare([
    runOf({ url: `${server.url}/t` }),
    core('ConfigMap', 'http-resolver-config', { data }),
  ]);
  expect([server.asked.length, errors]).toEqual([times, expect.stringContaining(fault)]);
});

describe('the cache', () => {
  async function cachedOnce(params = {}) {
    const server = await webServer({ '/t': text });
    const cacheFolder = scratchFolder();
    const again = (settings = {}) =>
      prepare(runOf({ url: `${server.url}/t`, ...params }), { cacheFolder, ...settings });
    expect((await again()).text).toBe(text);
    server.files['/t'] = task('two');
    return { server, again, cacheFolder };
  }

  test('is refreshed for a moving reference, except offline', async () => {
    const { server, again } = await cachedOnce();
    expect(await again({ offline: true })).toMatchObject({ text, warnings: '' });
    expect(server.asked).toHaveLength(1);
    expect((await again()).text).toContain('two');
    expect((await again({ offline: true })).text).toContain('two');
    expect((await again({ offline: true, cacheFolder: scratchFolder() })).errors).toContain('not in the cache');
  });

  test.for([{ digest: `sha256:${hash('sha256', text)}` }, { cache: 'always' }])(
    'answers alone for %j',
    async (params) => {
      const { server, again } = await cachedOnce(params);
      expect([(await again()).text, server.asked.length]).toEqual([text, 1]);
    },
  );

  test('serves with a warning while the server is down, but not once it refuses', async () => {
    const { server, again } = await cachedOnce();
    const stale = { text, errors: '', warnings: expect.stringContaining('may be out of date') };
    server.files['/t'] = 503;
    expect(await again()).toMatchObject(stale);
    server.files['/t'] = 404;
    expect((await again()).errors).toContain('404');
    server.down = true;
    expect(await again()).toMatchObject(stale);
  });

  test('is no fallback with "cache: never"', async () => {
    const { server, again } = await cachedOnce({ cache: 'never' });
    server.down = true;
    expect((await again()).errors).toContain("can't be reached");
  });

  test('passes over a damaged entry', async () => {
    const { again, cacheFolder } = await cachedOnce({ cache: 'always' });
    const path = join(cacheFolder, 'resolvers', readdirSync(join(cacheFolder, 'resolvers'))[0]!);
    writeFileSync(path, readFileSync(path, 'utf8').replace('echo one', 'echo ten'));
    expect((await again()).text).toContain('two');
  });

  test("costs only a warning if it can't be written", async () => {
    const { again, cacheFolder } = await cachedOnce();
    writeFileSync(join(cacheFolder, 'file'), '');
    const { errors, warnings } = await again({ cacheFolder: join(cacheFolder, 'file') });
    expect([errors, warnings]).toEqual(['', expect.stringContaining("can't be cached")]);
  });
});

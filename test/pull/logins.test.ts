import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { dockerLogins } from '../../src/images/index.ts';
import { parseChallenge } from '../../src/images/registry/challenge.ts';
import { inFrontOf, LOGIN, REFRESH_TOKEN } from '../support/registry.ts';
import { serve } from '../support/servers.ts';
import { layer, never, pullFixture, writeDockerConfig } from './pulling.ts';

const { withPasswords, withTokens, open, push, pull, failure, newFolder } = pullFixture();
const layers = [layer('a'), layer('b')];
const auth = btoa(`${LOGIN.username}:${LOGIN.password}`);
const right = { source: 'Secret "right"', ...LOGIN };
const wrong = { source: 'Secret "wrong"', username: 'ada', password: 'not-the-password' };

function installHelper(name: string, script: string) {
  const folder = newFolder();
  writeFileSync(join(folder, `docker-credential-${name}`), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  vi.stubEnv('PATH', `${folder}:${process.env.PATH}`);
}

describe.each([
  ['passwords', withPasswords],
  ['tokens', withTokens],
])('a registry with %s', (_, start) => {
  const pushed = async () => (await push('private/app:1', { layers }), `${await start()}/private/app:1`);

  test("takes the pod's logins in turn, and then config.json's", async () => {
    const reference = await pushed();
    expect(await pull(reference, { logins: [wrong, right] })).toEqual(['a', 'b']);
    writeDockerConfig({ auths: { [`https://${await start()}/v1/`]: { auth } } });
    expect(await pull(reference, { logins: [wrong] })).toEqual(['a', 'b']);
  });

  test('asks the credential helper', async () => {
    const answer = JSON.stringify({ Username: LOGIN.username, Secret: LOGIN.password });
    installHelper('mine', `[ "$1 $(cat)" = 'get ${await start()}' ] && echo '${answer}'`);
    writeDockerConfig({ credsStore: 'other', credHelpers: { [await start()]: 'mine' } });
    expect(await pull(await pushed())).toEqual(['a', 'b']);
  });

  test('a refusal says which logins were tried, and shows none', async () => {
    const reference = await pushed();
    writeDockerConfig({ credsStore: 'absent', auths: { 'other.test': { auth } } });
    expect(await failure(reference, { missingSecrets: ['regcred'] })).toMatch(
      /wants a login for private\/app.*"regcred" was not supplied; docker-credential-absent.* is not installed; log in/,
    );
    writeDockerConfig(`{"auths": "${wrong.password}`);
    const message = await failure(reference, { logins: [wrong] });
    expect(message).toMatch(/refused the login from Secret "wrong".*config.json can't be read: it is not JSON/);
    expect(message).not.toMatch(new RegExp(`${wrong.password}|${btoa(`ada:${wrong.password}`).slice(0, 16)}`));
  });

  test('no login follows a redirect, answers a challenge from there, or goes to a mirror', async () => {
    await pushed();
    const registry = await open();
    const [storage, mirror] = [await inFrontOf(registry), await inFrontOf(registry)];
    let elsewhere = storage.host;
    const front = await inFrontOf(await start(), ({ isLayer, request, response }) => {
      if (isLayer) response.writeHead(307, { location: `http://${elsewhere}${request.url}` }).end();
    });
    const options = { logins: [right], settings: { registryMirrors: [`*=${mirror.host}/empty`] } };
    expect(await pull(`${front.host}/private/app:1`, options)).toEqual(['a', 'b']);
    expect([...storage.requests, ...mirror.requests].map(({ headers }) => headers.authorization)).toEqual([
      undefined,
      undefined,
      undefined,
    ]);

    const paths: string[] = [];
    elsewhere = `127.0.0.1:${await serve((request, response) => {
      paths.push(request.url!);
      response.writeHead(401, { 'www-authenticate': `Bearer realm="http://${elsewhere}/token"` }).end();
    })}`;
    expect(await failure(`${front.host}/private/app:1`, { logins: [right] })).toContain(`${elsewhere} answered 401`);
    expect(paths.join()).not.toContain('/token');
  });
});

test('a public image needs no login, and survives a stale one and a broken helper', async () => {
  await push('public/app:1', { layers });
  installHelper('broken', 'echo locked >&2; exit 1');
  writeDockerConfig({ credsStore: 'broken' });
  expect(await pull(`${await withTokens()}/public/app:1`, { logins: [wrong] })).toEqual(['a', 'b']);
});

test('an identity token is traded for a token', async () => {
  await push('private/app:1', { layers });
  installHelper('oauth', `echo '{"Username":"<token>","Secret":"${REFRESH_TOKEN}"}'`);
  for (const config of [
    { credsStore: 'oauth' },
    { auths: { [await withTokens()]: { identitytoken: REFRESH_TOKEN } } },
  ]) {
    writeDockerConfig(config);
    expect(await pull(`${await withTokens()}/private/app:1`)).toEqual(['a', 'b']);
  }
});

test('a token that expires during a pull is renewed, once for all layers', async () => {
  await push('private/app:1', { layers });
  const tokens = new Set<string>();
  const front = await inFrontOf(await withTokens(), ({ request: { headers }, response, isLayer }) => {
    if (headers.authorization) tokens.add(headers.authorization);
    if (isLayer && headers.authorization === [...tokens][0]) response.writeHead(401).end();
  });
  expect(await pull(`${front.host}/private/app:1`, { logins: [right] })).toEqual(['a', 'b']);
  expect(tokens.size).toBe(2);
});

test("Docker Hub's login is found under its old address", async () => {
  installHelper('empty', 'echo "credentials not found in native keychain"; exit 1');
  writeDockerConfig({ credsStore: 'empty', auths: { 'https://index.docker.io/v1/': { auth }, 'quay.test': {} } });
  expect(await dockerLogins({ registry: 'docker.io', repository: 'library/a' }, never)).toMatchObject([LOGIN]);
  expect(await dockerLogins({ registry: 'quay.test', repository: 'a' }, never)).toEqual([]);
  expect(await dockerLogins({ registry: 'docker.io', repository: 'a' }, never, { HOME: newFolder() })).toEqual([]);
});

test.each([
  [
    'Bearer realm="https://a/t",scope="repository:a:pull,push"',
    'bearer',
    { realm: 'https://a/t', scope: 'repository:a:pull,push' },
  ],
  ['Basic realm="a \\"b\\"", BEARER Realm = https://a/t', 'bearer', { realm: 'https://a/t' }],
  ['Negotiate, Basic realm="Bearer x"', 'basic', { realm: 'Bearer x' }],
])('reads the challenge %s', (header, scheme, parameters) => {
  expect(parseChallenge(header)).toEqual({ scheme, parameters: new Map(Object.entries(parameters)) });
});

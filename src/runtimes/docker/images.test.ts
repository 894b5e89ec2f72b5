// Against a scripted engine, since a real one can't be made to demand a login or to break off.
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { expect, onTestFinished, test, vi } from 'vitest';
import '../../../test/docker/engine.ts';
import { testFolder } from '../../../test/support/pods.ts';
import { MachineError } from '../../system/index.ts';
import { Api } from './api.ts';
import { imageSource } from './images.ts';

const { signal } = new AbortController();

async function engine({ isPresent = false, password = '', version = {}, breaksOff = false, offline = false } = {}) {
  const [pulls, warnings]: string[][] = [[], []];
  const server = createServer(({ url = '', headers }, response) => {
    const answer = (body, status = 200) => response.writeHead(status).end(`${JSON.stringify(body)}\n`);
    if (url === '/_ping') return response.writeHead(200, { 'api-version': '1.52', ...version }).end();
    if (url.endsWith('/json'))
      return isPresent ? answer({ Id: 'sha256:1', Config: { Env: ['A=b=c'] } }) : answer({}, 404);
    pulls.push(decodeURIComponent(url));
    if (breaksOff) return response.write('{}\n', () => response.destroy());
    const login = JSON.parse(Buffer.from(String(headers['x-registry-auth'] ?? ''), 'base64').toString() || '{}');
    if ((login.password ?? '') !== password) return answer({ error: 'unauthorized' });
    isPresent = true;
    return answer({ status: 'Done' });
  }).listen(`${testFolder()}/engine.sock`);
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  const api = await Api.open({ address: `unix://${server.address() as string}` });
  const images = imageSource(api, { pull: { offline }, warn: (message) => warnings.push(message) }, signal);
  return { images, pulls, warnings };
}

test.each([
  ['app:1', undefined, {}, 0],
  ['app', undefined, {}, 1],
  ['app', undefined, { offline: true }, 0],
  ['app', 'IfNotPresent', {}, 0],
  ['app:1', 'Always', {}, 1],
  ['app', 'Never', {}, 0],
] as const)(
  '%s that is present, with policy %s and %j, is pulled %i times in a run',
  async (reference, policy, more, count) => {
    const { images, pulls } = await engine({ isPresent: true, ...more });
    await images(reference, signal, { policy });
    expect(await images(reference, signal, { policy })).toMatchObject({ id: 'sha256:1', env: [['A', 'b=c']] });
    expect(pulls).toHaveLength(count);
  },
);

test('logins are tried in order, and a refusal names their source but not their password', async () => {
  const login = (password: string) => ({ source: `Secret "${password.length}"`, username: 'me', password });
  const { images, pulls } = await engine({ password: 'right?>~' });
  const refusal = await images('app:1', signal, { logins: [login('wrong')] }).catch((error) => error.message);
  expect(refusal).toMatch(/unauthorized \(with the login from Secret "5"\)/);
  expect(refusal).not.toContain('wrong');
  await images('app:1', signal, { logins: [login('wrong'), login('right?>~')] });
  expect(pulls).toEqual(Array(4).fill('/v1.44/images/create?fromImage=docker.io/library/app&tag=1'));
});

test('a credential helper that is missing blocks no public image, and is named if a pull fails', async () => {
  const folder = testFolder();
  writeFileSync(`${folder}/config.json`, '{"credsStore": "absent"}');
  vi.stubEnv('DOCKER_CONFIG', folder);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(await (await engine()).images('app:1', signal)).toMatchObject({ id: 'sha256:1' });
  const { images } = await engine({ password: 'unknown' });
  await expect(images('app:1', signal)).rejects.toThrow(/unauthorized; docker-credential-absent, .* is not installed/);
});

test('an image that was never pushed is used with a warning, unless its policy is Always', async () => {
  const { images, warnings } = await engine({ isPresent: true, password: 'unknown' });
  await images('app', signal);
  expect(warnings).toEqual([expect.stringContaining("the engine's own copy")]);
  await expect(images('app', signal, { policy: 'Always' })).rejects.toThrow(/can't be pulled: unauthorized/);
});

test('an engine that breaks off in mid-pull halts the run', async () => {
  const { images } = await engine({ breaksOff: true });
  await expect(images('app', signal)).rejects.toBeInstanceOf(MachineError);
});

test.each([
  [{ 'api-version': '1.39' }, /not Docker 19.03 or later/],
  [{ ostype: 'windows' }, /switch it to Linux containers/],
])('an engine with %j is refused', async (version, message) => {
  await expect(engine({ version })).rejects.toThrow(message);
});

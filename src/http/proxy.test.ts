import { connect as connectTo } from 'node:net';
import { expect, onTestFinished, test, vi } from 'vitest';
import { serve } from '../../test/support/servers.ts';
import { proxyFor } from './proxy.ts';
import { httpRequest } from './request.ts';

test.each([
  ['https://a.test', '', 'secure:1'],
  ['http://a.test', '', 'plain:2'],
  ['http://localhost:5', '', undefined],
  ['http://127.0.0.2', '', undefined],
  ['http://[::1]', '', undefined],
  ['http://a.test', '*', undefined],
  ['http://x.a.test', 'b.test, A.test', undefined],
  ['http://xa.test', 'a.test', 'plain:2'],
  ['http://a.test', '.a.test', 'plain:2'],
  ['http://x.a.test', '*.a.test', undefined],
  ['https://a.test', 'a.test:443', undefined],
  ['http://a.test', 'a.test:443', 'plain:2'],
  ['http://192.0.2.7', '192.0.2.0/24', undefined],
  ['http://192.0.2.7', '192.0.2.0/30,192.0.2.7/99,::/0', 'plain:2'],
  ['http://[2001:db8::1]', '2001:db8::/32', undefined],
  ['http://[2001:db8::1]:81', '[2001:db8::1]:81', undefined],
])('%s with NO_PROXY=%s goes to %s', async (url, no_proxy, expected) => {
  const env = { HTTPS_PROXY: 'http://secure:1', http_proxy: 'plain:2', no_proxy };
  expect((await proxyFor(new URL(url), env))?.host).toBe(expected);
});

test('a proxy of another kind is refused, without showing its password', async () => {
  const refused = proxyFor(new URL('http://a.test'), { HTTP_PROXY: 'socks5://me:secret@proxy' });
  await expect(refused).rejects.toThrow(/^HTTP_PROXY must be an http:\/\/ or https:\/\/ URL$/);
});

test("a proxy gets the whole URL and its own login, but no probe and nothing for the run's pods", async () => {
  const port = await serve((request, response) =>
    response.end(`${request.url} ${request.headers['proxy-authorization']}`),
  );
  for (const name of ['NO_PROXY', 'no_proxy']) vi.stubEnv(name, '');
  vi.stubEnv('HTTP_PROXY', 'http://me:p%40ss@proxy.test:3128');
  onTestFinished(() => void vi.unstubAllEnvs());
  const dialled: string[] = [];
  const dial = async (host: string) => (dialled.push(host), connectTo(port, '127.0.0.1'));
  const connect = Object.assign(dial, { isPodAddress: (host: string) => host === 'pod.test' });
  const get = async (url: string, direct = false) =>
    String((await httpRequest(connect, { url, direct }, new AbortController().signal)).body);
  expect(await get('http://a.test/x?y')).toBe(`http://a.test/x?y Basic ${btoa('me:p@ss')}`);
  expect(await get('http://a.test/x', true)).toBe('/x undefined');
  expect(await get('http://pod.test/x')).toBe('/x undefined');
  expect(dialled).toEqual(['proxy.test', 'a.test', 'pod.test']);
});

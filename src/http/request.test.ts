import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect as connectTo } from 'node:net';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { serve } from '../../test/support/servers.ts';
import { httpRequest } from './request.ts';

const { signal } = new AbortController();

async function server() {
  const port = await serve(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url!, 'http://x');
    if (pathname === '/hang') return void response.write('x');
    if (pathname === '/loop') return void response.writeHead(302, { location: '/loop' }).end();
    const body = await text(request);
    if (pathname === '/go')
      return void response.writeHead(Number(searchParams.get('status')), { location: searchParams.get('to')! }).end();
    response
      .writeHead(418, { 'X-Twice': ['a', 'b'] })
      .end(JSON.stringify({ method: request.method, body, ...request.headers }));
  });
  const connect = async () => connectTo(port, '127.0.0.1');
  return (request: Parameters<typeof httpRequest>[1]) => httpRequest(connect, request, signal);
}

test('a request goes over the given connection, and any status is an answer', async () => {
  const headers = [
    { name: 'X-A', value: '1' },
    { name: 'x-a', value: '2' },
  ];
  const response = await (await server())({ url: 'http://me:p%40ss@pod.test:81/', method: 'POST', headers, body: 'é' });
  expect([response.status, response.headers.get('x-twice')]).toEqual([418, ['a', 'b']]);
  expect(JSON.parse(response.body.toString())).toMatchObject({
    method: 'POST',
    body: 'é',
    host: 'pod.test:81',
    'x-a': '1, 2',
    authorization: `Basic ${btoa('me:p@ss')}`,
  });
});

test.each([
  [307, '/', 'PUT', 'data', 'secret'],
  [302, '/', 'GET', '', 'secret'],
  [308, 'http://other.test/', 'PUT', 'data', undefined],
])('a %i to %s', async (status, to, ...expected) => {
  const headers = [{ name: 'Authorization', value: 'secret' }];
  const response = await (
    await server()
  )({ url: `http://pod.test/go?status=${status}&to=${to}`, method: 'PUT', body: 'data', headers });
  const { method, body, authorization } = JSON.parse(response.body.toString());
  expect([method, body, authorization]).toEqual(expected);
});

test("a login in a server's own header stays with that server", async () => {
  const names = ['private-token', 'x-jfrog-art-api', 'x-api-key', 'accept', 'x-github-api-version'];
  const headers = names.map((name) => ({ name, value: 'x' }));
  const response = await (await server())({ url: 'http://pod.test/go?status=302&to=http://other.test/', headers });
  const received = JSON.parse(response.body.toString());
  expect(names.filter((name) => name in received)).toEqual(['accept', 'x-github-api-version']);
});

test('a stray % in the login of a URL stays as it is', async () => {
  const response = await (await server())({ url: 'http://me:100%@pod.test/' });
  expect(JSON.parse(response.body.toString()).authorization).toBe(`Basic ${btoa('me:100%')}`);
});

test.each([
  [{ url: 'http://pod.test/hang', timeoutMs: 50 }, 'no answer within 0.05s'],
  [{ url: 'http://pod.test/loop' }, 'more than 10 redirects'],
  [{ url: 'http://pod.test/', maxBodyBytes: 5 }, 'limit of 5 bytes'],
  [{ url: 'ftp://pod.test/' }, 'http:// or https://'],
  [{ url: 'http://pod.test/', headers: [{ name: 'a', value: 'b\r\nc: d' }] }, 'Invalid character'],
])('%j is refused', async (request, message) => {
  await expect((await server())(request)).rejects.toThrow(message);
});

test.each([
  ['refuses it', (_, response) => response.writeHead(403).end(), 403, 0],
  ['invites it', (take, response) => (response.writeContinue(), take()), 200, 1],
  ['says nothing', (take) => take(), 200, 1],
  ['does not know the question', (_, response) => response.writeHead(417).end(), 200, 1],
])('a large body, for a server that %s', async (_, onAsked, expectedStatus, expectedOpens) => {
  const bytes = 1_000_000;
  const take = async (request, response) =>
    response.writeHead((await text(request)).length === bytes ? 200 : 400).end();
  const listener = createServer((request, response) => void take(request, response));
  listener.on('checkContinue', (request, response) => void onAsked(() => take(request, response), response));
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => listener.close().closeAllConnections());
  let opens = 0;
  const body = { bytes, open: () => (opens++, Readable.from([Buffer.alloc(bytes)])) };
  const connect = async () => connectTo(listener.address().port, '127.0.0.1');
  const { status } = await httpRequest(connect, { url: 'http://pod.test/', method: 'PUT', body }, signal);
  expect([status, opens]).toEqual([expectedStatus, expectedOpens]);
});

import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { connectDirectly, withinFence } from '../http/index.ts';
import { createFence } from './fence.ts';

// These only judge text; nothing is connected to.
test.each([
  ['127.0.0.1', [], [], false],
  ['::1', [], [], false],
  ['::ffff:127.0.0.1', [], [], false],
  ['0.0.0.0', [], [], false],
  ['169.254.10.10', [], [], false],
  ['192.0.2.7', [], [], true],
  ['192.0.2.7', [], ['192.0.2.0/24'], false],
  ['192.0.2.7', ['192.0.2.7'], ['0.0.0.0/0'], true],
  ['127.0.0.1', ['127.0.0.0/8'], [], true],
])('%s with %j allowed and %j denied is open: %s', (address, allowed, denied, isOpen) => {
  expect(createFence(allowed, denied)(address) === undefined).toBe(isOpen);
});

test.each(['example', '10.0.0.0/33', '10.0.0.0/'])('"%s" is no network', (network) => {
  expect(() => createFence([network], [])).toThrow('is not an address');
});

test('a connection obeys the fence around it, by name as well as by address', async () => {
  let connections = 0;
  const server = createServer((socket) => socket.end(String(++connections)));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const reach = (host: string, allowed: string[]) =>
    withinFence(createFence(allowed, []), () =>
      connectDirectly(host, (server.address() as AddressInfo).port, new AbortController().signal),
    );
  await expect(reach('127.0.0.1', [])).rejects.toThrow('127.0.0.1 is out of bounds');
  await expect(reach('localhost', [])).rejects.toThrow(/^localhost \(.*\) is out of bounds/);
  const [first] = await once(await reach('localhost', ['127.0.0.1', '::1']), 'data');
  expect(String(first)).toBe('1');
});

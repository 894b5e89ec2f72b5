import { expect, onTestFinished, test, vi } from 'vitest';
import { freePort, serve } from '../../test/support/servers.ts';
import { connectionFaultOf, retryAfterMsOf, withRetries } from './faults.ts';
import { httpRequest } from './request.ts';
import { connectDirectly } from './route.ts';

const { signal } = new AbortController();

function useFakeClock() {
  vi.useFakeTimers({ now: Date.UTC(2030, 0, 1) });
  onTestFinished(() => void vi.useRealTimers());
}

test('a failed connection is told apart by its cause', async () => {
  const port = await serve((request) => request.socket.destroy());
  const faultAt = (url: string) => httpRequest(connectDirectly, { url }, signal).catch(connectionFaultOf);
  expect(await faultAt(`http://127.0.0.1:${port}`)).toBe('cut');
  expect(await faultAt(`https://127.0.0.1:${port}`)).toBe('notTls');
  expect(await faultAt(`http://127.0.0.1:${await freePort()}`)).toBe('refused');
});

test.each([
  ['7', 7000],
  ['Tue, 01 Jan 2030 00:00:09 GMT', 9000],
  ['Mon, 01 Jan 2001 00:00:00 GMT', 0],
  ['soon', 0],
])('Retry-After: %s', (written, waitMs) => {
  useFakeClock();
  expect(retryAfterMsOf({ 'retry-after': written })).toBe(waitMs);
});

test.each([
  ['that may pass', 0, 0, 4],
  ['that cannot pass', undefined, 0, 1],
  ['that will last an hour', 3_600_000, 0, 1],
  ['after five tries that each got further', 0, 5, 8],
])('a failure %s', async (_, waitMs, furthest, expectedTries) => {
  useFakeClock();
  let tries = 0;
  const rule = { waitMsAfter: () => waitMs, progress: () => Math.min(tries, furthest) };
  const failure = withRetries(() => Promise.reject(new Error(`try ${++tries}`)), rule, signal).catch(String);
  await vi.runAllTimersAsync();
  expect(await failure).toBe(`Error: try ${expectedTries}`);
});

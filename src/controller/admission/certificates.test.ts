import { X509Certificate } from 'node:crypto';
import { expect, test } from 'vitest';
import { renewed } from './certificates.ts';

const [HOUR, DAY] = [3_600_000, 86_400_000];
const START = Date.parse('2030-01-01');

test("a certificate is for the Service's name, and is valid to a clock that is behind", () => {
  const certificate = new X509Certificate(renewed([], 'ns', START)[0].cert);
  expect(certificate.checkHost('windlass-webhook.ns.svc')).toBeDefined();
  expect(Date.parse(certificate.validFrom)).toBeLessThan(START - HOUR);
});

test('through years of renewals, what is served was trusted an hour before and stays so an hour after', () => {
  const states = [renewed([], 'ns', START)];
  for (let now = START; now < START + 900 * DAY; now += 5 * DAY) {
    const [before, after] = [states.at(-1)!, renewed(states.at(-1)!, 'ns', now)];
    expect(Date.parse(new X509Certificate(after[0].cert).validTo) - now).toBeGreaterThan(60 * DAY);
    expect(before).toContainEqual(after[0]);
    expect(after).toContainEqual(before[0]);
    expect(renewed(after, 'ns', now + HOUR / 2)[0]).toBe(after[0]);
    if (after !== before) states.push(after);
  }
  expect(new Set(states.map(([{ cert }]) => cert)).size).toBe(4);
});

test.each([
  ['has expired', (pairs) => renewed(pairs, 'ns', START + 400 * DAY)],
  ["is another namespace's", (pairs) => renewed(pairs, 'other', START)],
  ['has lost its key', ([pair]) => renewed([{ ...pair, key: 'garbage' }], 'ns', START)],
])('one that %s is replaced', (_, renew) => {
  const pairs = renewed([], 'ns', START);
  expect(renew(pairs).map(({ cert }) => cert === pairs[0].cert)).toEqual([false]);
});

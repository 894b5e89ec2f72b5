import { setTimeout as delay } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { VirtualClock } from './virtual-clock.ts';

const never = new Promise(() => undefined);

test('timers fire by time, then in the order set, and a cancelled one never does', async () => {
  const timers = fc.array(fc.record({ time: fc.nat(20), isCancelled: fc.boolean() }), { maxLength: 40 });
  await fc.assert(
    fc.asyncProperty(timers, async (all) => {
      const clock = new VirtualClock();
      const fired: number[][] = [];
      for (const [index, { time, isCancelled }] of all.entries()) {
        const cancel = clock.at(time, () => fired.push([clock.now(), index]));
        if (isCancelled) cancel();
      }
      expect(await clock.runUntil(never)).toBe(false);
      const kept = all.flatMap(({ time, isCancelled }, index) => (isCancelled ? [] : [[time, index]]));
      expect(fired).toEqual(kept.toSorted(([a], [b]) => a! - b!));
    }),
    { numRuns: 50 },
  );
});

test('time stands still during real work', async () => {
  const clock = new VirtualClock(5);
  clock.at(1000, () => undefined);
  const seen = clock.during(delay(20)).then(() => clock.now());
  expect(await clock.runUntil(seen)).toBe(true);
  expect(await seen).toBe(5);
});

test('polling that leads to nothing is given up', async () => {
  const clock = new VirtualClock();
  const poll = () => void clock.at(clock.now() + 1, poll);
  poll();
  expect(await clock.runUntil(never, 10)).toBe(false);
  expect(clock.now()).toBe(10);
});

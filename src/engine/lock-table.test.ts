import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LockTable } from './lock-table.ts';

const NEVER = new AbortController().signal;
const turn = () => new Promise((resolve) => setImmediate(resolve));

function contest() {
  const table = new LockTable();
  const granted: string[] = [];
  const ask = (who: string, limits: Record<string, number>, { age = 0, priority = 0, signal = NEVER } = {}) => {
    const locks = table.forRun(age);
    const request = { locks: Object.entries(limits).map(([name, limit]) => ({ name, limit })), priority };
    void locks.acquire('node', request, signal, () => {}).then((held) => held && granted.push(who));
    return locks;
  };
  return { table, granted, ask };
}

test('a restored holder keeps its lock from one who asked before it was restored', async () => {
  const { table, granted, ask } = contest();
  ask('early', { m: 1 });
  const holder = table.forRun(0);
  holder.restore('node', [{ name: 'm', limit: 1 }]);
  table.open();
  expect(await holder.acquire('node', { locks: [{ name: 'm', limit: 1 }], priority: 0 }, NEVER, () => {})).toBe(true);
  await turn();
  expect(granted).toEqual([]);
  holder.releaseAll();
  await turn();
  expect(granted).toEqual(['early']);
});

test('waiters go by priority, then by the age of their runs; one that gives up takes no turn', async () => {
  const { table, granted, ask } = contest();
  const impatient = new AbortController();
  const runs = {
    young: ask('young', { m: 1 }, { age: 3 }),
    gone: ask('gone', { m: 1 }, { age: 0, signal: impatient.signal }),
    old: ask('old', { m: 1 }, { age: 1 }),
    urgent: ask('urgent', { m: 1 }, { age: 5, priority: 1 }),
  };
  impatient.abort();
  await turn();
  table.open();
  for (let count = 0; count < 3; count++) {
    await turn();
    runs[granted[count] as keyof typeof runs].releaseAll();
  }
  expect(granted).toEqual(['urgent', 'old', 'young']);
});

test('one that waits for a full lock keeps nobody from its other locks', async () => {
  const { table, granted, ask } = contest();
  table.open();
  ask('holder', { a: 1 });
  ask('both', { a: 1, b: 1 });
  ask('other', { b: 1 });
  await turn();
  expect(granted).toEqual(['holder', 'other']);
});

test('no limit is ever passed, and everyone gets a turn', async () => {
  const LIMITS = { a: 1, b: 2, c: 3 };
  const wish = fc.record({ names: fc.subarray(['a', 'b', 'c'] as const, { minLength: 1 }), priority: fc.nat(2) });
  await fc.assert(
    fc.asyncProperty(fc.array(wish, { maxLength: 12 }), async (wishes) => {
      const table = new LockTable();
      table.open();
      const held = { a: 0, b: 0, c: 0 };
      await Promise.all(
        wishes.map(async ({ names, priority }, age) => {
          const locks = table.forRun(age);
          const request = { locks: names.map((name) => ({ name, limit: LIMITS[name] })), priority };
          await locks.acquire('node', request, NEVER, () => {});
          for (const name of names) expect(++held[name]).toBeLessThanOrEqual(LIMITS[name]);
          await turn();
          for (const name of names) held[name]--;
          locks.release('node');
        }),
      );
    }),
  );
});

// What the store does for a run, for one that has no store.
import { LockTable } from '../engine/lock-table.ts';
import type { Locks, MemoCache } from '../kernel/index.ts';

export function memoryLocks(): Locks {
  const table = new LockTable();
  table.open();
  return table.forRun(0);
}

export function memoryCache(now: () => number): MemoCache {
  const entries = new Map<string, { readonly value: unknown; readonly storedAt: number }>();
  return {
    get: (cache, key) => Promise.resolve(entries.get(JSON.stringify([cache, key]))),
    put: (cache, key, value) =>
      Promise.resolve(void entries.set(JSON.stringify([cache, key]), { value, storedAt: now() })),
  };
}

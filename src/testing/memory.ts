// What the store does for a run, for one that has no store.
import type { LockRequest, Locks, MemoCache } from '../kernel/index.ts';
import { onAbort } from '../system/index.ts';

interface Waiter {
  readonly key: string;
  readonly request: LockRequest;
  readonly grant: () => void;
}

export class MemoryLocks implements Locks {
  readonly #held = new Map<string, LockRequest>();
  readonly #holders = new Map<string, number>();
  readonly #waiting = new Set<Waiter>();

  acquire(key: string, request: LockRequest, signal: AbortSignal, onWait: () => void): Promise<boolean> {
    if (signal.aborted) return Promise.resolve(false);
    if (this.#take(key, request)) return Promise.resolve(true);
    onWait();
    return new Promise((resolve) => {
      const leave = (isGranted: boolean): void => {
        this.#waiting.delete(waiter);
        stopListening();
        resolve(isGranted);
      };
      const waiter = { key, request, grant: () => leave(true) };
      const stopListening = onAbort(signal, () => leave(false));
      this.#waiting.add(waiter);
    });
  }

  release(key: string): void {
    this.#count(this.#held.get(key), -1);
    this.#held.delete(key);
    for (const waiter of [...this.#waiting].sort((a, b) => b.request.priority - a.request.priority)) {
      if (this.#take(waiter.key, waiter.request)) waiter.grant();
    }
  }

  #take(key: string, request: LockRequest): boolean {
    if (request.locks.some(({ name, limit }) => (this.#holders.get(name) ?? 0) >= limit)) return false;
    this.#held.set(key, request);
    this.#count(request, 1);
    return true;
  }

  #count(request: LockRequest | undefined, change: number): void {
    for (const { name } of request?.locks ?? []) this.#holders.set(name, (this.#holders.get(name) ?? 0) + change);
  }
}

export function memoryCache(now: () => number): MemoCache {
  const entries = new Map<string, { readonly value: unknown; readonly storedAt: number }>();
  return {
    get: (cache, key) => Promise.resolve(entries.get(JSON.stringify([cache, key]))),
    put: (cache, key, value) =>
      Promise.resolve(void entries.set(JSON.stringify([cache, key]), { value, storedAt: now() })),
  };
}

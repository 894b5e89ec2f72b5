import { onAbort } from '../system/index.ts';

interface Waiter {
  grant: (() => void) | undefined;
  next?: Waiter;
}

/** Lets so many holders in at once, first come first served. */
export class Limiter {
  readonly limit: number;
  #held = 0;
  #waiting = 0;
  #first: Waiter | undefined;
  #last: Waiter | undefined;
  readonly #watchers = new Set<() => void>();

  constructor(limit: number) {
    this.limit = limit;
  }

  get congested(): boolean {
    return this.#waiting > 0;
  }

  /** Calls `listener` whenever the last in the queue leaves it, until the returned function is called. */
  onRelief(listener: () => void): () => void {
    this.#watchers.add(listener);
    return () => void this.#watchers.delete(listener);
  }

  /** Takes a place without waiting, for work that had one before a resume. */
  seize(): void {
    this.#held++;
  }

  /** Resolves to false, holding nothing, if the signal is aborted first. */
  async acquire(signal: AbortSignal): Promise<boolean> {
    if (signal.aborted) return false;
    if (this.#held < this.limit) {
      this.#held++;
      return true;
    }
    return new Promise((resolve) => {
      const leave = (granted: boolean) => {
        waiter.grant = undefined;
        if (--this.#waiting === 0) this.#watchers.forEach((watcher) => watcher());
        stopListening();
        resolve(granted);
      };
      const waiter: Waiter = { grant: () => leave(true) };
      const stopListening = onAbort(signal, () => leave(false));
      this.#waiting++;
      if (this.#first && this.#last) this.#last.next = waiter;
      else this.#first = waiter;
      this.#last = waiter;
    });
  }

  release(): void {
    this.#held--;
    while (this.#first && this.#held < this.limit) {
      const { grant, next } = this.#first;
      // A waiter that has left must not keep those after it alive.
      this.#first.next = undefined;
      this.#first = next;
      if (grant) this.#held++;
      grant?.();
    }
  }
}

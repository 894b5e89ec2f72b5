import { setImmediate as nextTurn } from 'node:timers/promises';
import type { ActClock } from '../../pod/index.ts';

/** Between two things that it records, the kernel waits at most three turns of the event loop. */
const QUIET_TURNS = 6;

/** What lies more than a thousand years ahead stands for never. */
const HORIZON_MS = 1000 * 365 * 86_400_000;

interface Timer {
  readonly time: number;
  /** Of timers that are due together, the one that was set first goes first. */
  readonly order: number;
  callback: (() => void) | undefined;
}

/** A clock that stands still while anything is going on, and otherwise jumps to the next timer. */
export class VirtualClock implements ActClock {
  #now: number;
  /** A binary heap, with the earliest first. */
  readonly #timers: Timer[] = [];
  #order = 0;
  #quietTurns = 0;
  #idleTimers = 0;
  readonly #held = new Set<Promise<unknown>>();

  constructor(start = 0) {
    this.#now = start;
  }

  now(): number {
    return this.#now;
  }

  at(time: number, callback: () => void): () => void {
    const timer: Timer = { time: Math.max(time, this.#now), order: this.#order++, callback };
    push(this.#timers, timer);
    this.#quietTurns = 0;
    return () => (timer.callback = undefined);
  }

  /** Says that something has happened, from which more may follow. Call it for each event of the run. */
  stir(): void {
    this.#quietTurns = this.#idleTimers = 0;
  }

  /** Stops the clock while real work is done. */
  during<T>(work: Promise<T>): Promise<T> {
    const held = work.finally(() => {
      this.#held.delete(held);
      this.stir();
    });
    this.#held.add(held);
    return held;
  }

  /** Moves time on until `work` has settled. Gives false if it still waits when no timer is left, or when `mostIdle` in a row have led to nothing. */
  async runUntil(work: Promise<unknown>, mostIdle = Infinity): Promise<boolean> {
    let isOver = false;
    void Promise.allSettled([work]).then(() => (isOver = true));
    while (!isOver) {
      if (this.#held.size > 0) await Promise.allSettled(this.#held);
      else if (++this.#quietTurns <= QUIET_TURNS) await nextTurn();
      else if (isLoadingCode()) this.#quietTurns = 0;
      else if (++this.#idleTimers > mostIdle || !this.#jump()) return false;
    }
    return true;
  }

  /** One timer at a time, so that all that follows from it is done before the next. */
  #jump(): boolean {
    for (let timer = pop(this.#timers); timer; timer = pop(this.#timers)) {
      if (!timer.callback || timer.time - this.#now > HORIZON_MS) continue;
      this.#now = timer.time;
      this.#quietTurns = 0;
      timer.callback();
      return true;
    }
    return false;
  }
}

/** CEL and regular expressions are imported when first met, which takes real time and records nothing. */
function isLoadingCode(): boolean {
  return process.getActiveResourcesInfo().some((kind) => kind.startsWith('FSReq') || kind === 'CloseReq');
}

const precedes = (a: Timer, b: Timer) => a.time < b.time || (a.time === b.time && a.order < b.order);

function push(heap: Timer[], timer: Timer): void {
  let index = heap.length;
  while (index > 0) {
    const above = (index - 1) >> 1;
    const parent = heap[above];
    if (!parent || !precedes(timer, parent)) break;
    heap[index] = parent;
    index = above;
  }
  heap[index] = timer;
}

function pop(heap: Timer[]): Timer | undefined {
  const [first] = heap;
  const last = heap.pop();
  if (!last || heap.length === 0) return first;
  let index = 0;
  for (;;) {
    const [left, right] = [heap[2 * index + 1], heap[2 * index + 2]];
    const child = left && right && precedes(right, left) ? right : left;
    if (!child || !precedes(child, last)) break;
    heap[index] = child;
    index = 2 * index + (child === left ? 1 : 2);
  }
  heap[index] = last;
  return first;
}

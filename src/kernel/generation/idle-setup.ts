import { History } from '../history.ts';
import { Limiter } from '../limiter.ts';
import type { RunSetup } from '../setup.ts';
import type { RetryRequest } from './contract.ts';

/** How many items of a fan-out are rehearsed side by side. */
const ITEMS_AT_ONCE = 64;

function unreachable(): never {
  throw new Error('a rehearsal reached for the world');
}

/** A machine on which time stands still and nothing is kept. */
export function idleSetup(request: RetryRequest): RunSetup {
  return {
    journal: { replay: () => new History(), append: () => Promise.resolve() },
    clock: { now: () => request.now, at: () => () => undefined },
    jobs: new Limiter(ITEMS_AT_ONCE),
    halt: new AbortController().signal,
    mask: (text) => request.mask?.(text) ?? text,
    driver: { run: unreachable, remove: unreachable },
    locks: { acquire: unreachable, release: unreachable },
    subscribe: unreachable,
    openLog: unreachable,
    get world() {
      return unreachable();
    },
  };
}

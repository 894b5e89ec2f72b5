import { setImmediate as nextTurn } from 'node:timers/promises';
import type { NodeRecord } from './history.ts';
import type { Limiter } from './limiter.ts';
import { EXECUTION, type Scope } from './scope.ts';

export interface FanOut<Result> {
  readonly count: number;
  /** The segment of the child node that `visit` starts for this item. */
  readonly segmentOf: (index: number) => string;
  readonly visit: (index: number) => Promise<Result>;
  /** Limiters that the items queue for, besides the one on pods. */
  readonly limiters?: readonly Limiter[];
}

const WIDE = 50;
const MOST_REPLAYING = 64;
const COUNT_NOTE = 'itemCount';

/** How many items a node fans out to, if they are too many to list. Most have no node until their turn comes. */
export function itemsOfWide({ notes }: Readonly<NodeRecord>): number | undefined {
  return notes?.get(COUNT_NOTE) as number | undefined;
}

/**
 * Visits every item and gives the results in item order. Items are opened only as fast as they can get a place,
 * so memory follows what runs and not what waits.
 */
export async function fanOut<Result>(scope: Scope, fan: FanOut<Result>): Promise<Result[]> {
  const { barrier, control, setup } = scope[EXECUTION];
  const limiters = [setup.jobs, ...(fan.limiters ?? [])];
  const surelyWanted = Math.min(...limiters.map(({ limit }) => limit));
  const results: Result[] = [];
  const failures: unknown[] = [];
  let open = 0;
  let wake: () => void = () => undefined;
  const change = () => new Promise<void>((resolve) => (wake = resolve));
  const visit = async (index: number) => {
    open++;
    try {
      results[index] = await fan.visit(index);
    } catch (error) {
      failures.push(error);
    }
    open--;
    wake();
  };

  if (fan.count > WIDE && itemsOfWide(scope.record) === undefined) scope.note(COUNT_NOTE, fan.count);
  scope.expect(() => Array.from({ length: fan.count }, (_, index) => fan.segmentOf(index)));
  const fresh: number[] = [];
  for (let index = 0; index < fan.count; index++) {
    if (!barrier.open && scope.hasStarted(fan.segmentOf(index))) void visit(index);
    else fresh.push(index);
    // Finished items answer within the turn. Letting them keeps all their calls from being open at once.
    if (open >= MOST_REPLAYING) await Promise.resolve();
  }
  if (fresh.length > 0) await barrier.passed;
  const watches = limiters.map((limiter) => limiter.onRelief(() => wake()));
  for (const index of fresh) {
    // The item before needs a turn to reach the queue that it will wait in.
    if (open >= surelyWanted) await nextTurn();
    if (control.suspended) await control.unsuspended(scope.signal);
    while (open >= surelyWanted && limiters.some(({ congested }) => congested)) await change();
    if (failures.length > 0) break;
    void visit(index);
  }
  for (const stopWatching of watches) stopWatching();
  while (open > 0) await change();
  if (failures.length > 0) throw failures[0];
  return results;
}

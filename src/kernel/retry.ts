import type { Scope } from './scope.ts';
import { sleep } from './waits.ts';

export interface Retry<Attempt> {
  /** Runs attempt `index`, counted from zero, as a child node. */
  readonly attempt: (index: number, last: Attempt | undefined) => Promise<Attempt>;
  /** How long to wait before the next attempt, or undefined for no more. The answer is journalled. */
  readonly delayMsAfter: (last: Attempt, index: number, now: number) => number | undefined;
}

/** Gives the last attempt. An interrupted scope starts no further one. */
export async function retry<Attempt>(scope: Scope, { attempt, delayMsAfter }: Retry<Attempt>): Promise<Attempt> {
  let last = await attempt(0, undefined);
  for (let index = 0; ; index++) {
    const name = retryFact(index);
    const delayMs = await scope.decide(name, (now) =>
      scope.interruption ? null : (delayMsAfter(last, index, now) ?? null),
    );
    if (delayMs === null || (delayMs > 0 && !(await sleep(scope, name, delayMs)))) return last;
    last = await attempt(index + 1, last);
  }
}

export function retryFact(index: number): string {
  return `retry:${index}`;
}

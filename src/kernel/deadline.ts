import { onAbort } from '../system/index.ts';
import type { Interruption } from './interruption.ts';
import { EXECUTION, type Scope } from './scope.ts';

export interface Deadline extends Interruption {
  /** Left out, there is no deadline. */
  readonly afterMs: number | undefined;
  /** Count time without an engine too, for a wait that is meant to end at a time of day. */
  readonly byWallClock?: boolean;
}

/**
 * Interrupts `body` once the time is up. Time that the run spends without an engine is not counted, or a run
 * resumed the next morning would fail at once. `cause` must be unique among the node's deadlines.
 */
export async function withDeadline<T>(
  scope: Scope,
  deadline: Deadline,
  body: (scope: Scope) => Promise<T>,
): Promise<T> {
  const { afterMs, cause, message } = deadline;
  const execution = scope[EXECUTION];
  if (afterMs === undefined || execution.rehearsal) return body(scope);
  const downtimeMs = deadline.byWallClock ? 0 : execution.history.downtimeMs;
  const due = downtimeMs + (await scope.decide(`deadline:${cause}`, (now) => now - downtimeMs + afterMs));
  const expired = `expired:${cause}`;
  return scope.under([scope.signal], async (limited, interrupt) => {
    if (scope.record.facts?.has(expired)) interrupt({ cause, message });
    const cancel = execution.setup.clock.at(due, () => {
      if (limited.signal.aborted) return;
      execution.record({ type: 'fact', key: scope.record.key, name: expired, value: true });
      interrupt({ cause, message });
    });
    const stopListening = onAbort(limited.signal, cancel);
    try {
      return await body(limited);
    } finally {
      stopListening();
      cancel();
    }
  });
}

/** Work that `stop` interrupts. Whatever runs outside it is clean-up, which only `terminate` interrupts. */
export function untilStopped<T>(scope: Scope, body: (scope: Scope) => Promise<T>): Promise<T> {
  return scope.under([scope.signal, scope[EXECUTION].control.stopped], body);
}

/** A wait that `stop --graceful` interrupts too, since what would follow it is not going to start. */
export function untilDrained<T>(scope: Scope, body: (scope: Scope) => Promise<T>): Promise<T> {
  return scope.under([scope.signal, scope[EXECUTION].control.drained], body);
}

/** Clean-up inside interruptible work: no enclosing deadline or `stop` reaches it. */
export async function shielded<T>(scope: Scope, body: (scope: Scope) => Promise<T>): Promise<T> {
  const { lostLocks } = scope[EXECUTION];
  const due = [];
  for (let node = lostLocks.size > 0 ? scope.record : undefined; node; node = node.parent)
    due.push(lostLocks.get(node.key));
  // The outermost first, as they were taken.
  for (const regain of due.reverse()) await regain?.();
  return scope.under([], body);
}

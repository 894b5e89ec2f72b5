import { withDeadline } from './deadline.ts';
import { frozen } from './execution.ts';
import type { NodeRecord } from './history.ts';
import { waitFor } from './interruption.ts';
import type { NamedValue, WantedValue } from './journal.ts';
import type { Reply } from './mocks.ts';
import { EXECUTION, type Scope } from './scope.ts';
import type { LockRequest } from './setup.ts';

/** Journals hold JSON, which has no infinity. */
const NEVER_MS = 2 ** 52;

/** Gives false if the scope is interrupted first. A resumed sleep ends when the first one would have. */
export async function sleep(scope: Scope, name: string, durationMs: number): Promise<boolean> {
  const { setup, rehearsal } = scope[EXECUTION];
  const until = await scope.decide(`sleep:${name}`, (now) => now + durationMs);
  const slept = `slept:${name}`;
  const woke =
    !scope.record.facts?.has(slept) &&
    (rehearsal !== undefined ||
      (await waitFor<true>(scope.signal, (settle) => setup.clock.at(until, () => settle(true)))));
  return scope.decide(slept, () => woke === true);
}

/** Takes as long as a mock says that the work would. Gives false if the scope is interrupted first. */
export async function awaitReply(scope: Scope, { durationMs }: Reply): Promise<boolean> {
  const remark = scope.mocks?.remarkOn();
  if (remark) scope.note('remark', remark);
  return durationMs === 0 ? !scope.signal.aborted : sleep(scope, 'mock', Math.min(durationMs, NEVER_MS));
}

const RETEST_MS = 1000;

/** Gives true once `holds` does, or false if the scope is interrupted first. It may read the time and what is shared. */
export async function waitUntil(scope: Scope, name: string, holds: (now: number) => boolean): Promise<boolean> {
  const { barrier, setup, shareWatchers, rehearsal } = scope[EXECUTION];
  if (scope.record.facts?.has(name)) return scope.record.facts.get(name) === true;
  await barrier.passed;
  let held = rehearsal?.pastFact(scope.record, name) === true;
  while (!scope.signal.aborted && !(held ||= holds(setup.clock.now()))) {
    await waitFor<true>(scope.signal, (settle) => {
      // Tested at once, since the next node may replace the value.
      const watcher = () => {
        held = holds(setup.clock.now());
        if (held) settle(true);
      };
      const cancel = setup.clock.at(setup.clock.now() + RETEST_MS, () => settle(true));
      shareWatchers.add(watcher);
      return () => {
        cancel();
        shareWatchers.delete(watcher);
      };
    });
  }
  return scope.decide(name, () => held);
}

/** Waits for a `resume` signal and gives the values that came with it, or null if the scope is interrupted first. */
export async function waitForResume(
  scope: Scope,
  wants: readonly WantedValue[],
): Promise<readonly NamedValue[] | null> {
  const execution = scope[EXECUTION];
  const { record } = scope;
  if (execution.rehearsal) return execution.rehearsal.resumed(record, wants);
  if (!record.facts?.has('resumed')) {
    if (!record.released) {
      execution.record({ type: 'wait', key: record.key, reason: 'suspended', wants });
      await execution.control.released(record.key, scope.signal);
    }
    if (execution.halted.aborted) return frozen();
    execution.record({ type: 'wait', key: record.key });
  }
  return scope.decide('resumed', () => record.released ?? null);
}

/** Runs `body` holding all the locks, or gives undefined if the scope is interrupted or the wait runs out. Once per node. */
export async function withLocks<T>(
  scope: Scope,
  { maxWaitMs, ...request }: LockRequest & { readonly maxWaitMs?: number },
  body: () => Promise<T>,
): Promise<T | undefined> {
  const execution = scope[EXECUTION];
  if (request.locks.length === 0 || execution.rehearsal) return body();
  const { locks } = execution.setup;
  const { key } = scope.record;
  // Whoever held a lock before a resume asks for it before those who were only waiting.
  const heldBefore = holdsLocks(scope.record);
  if (!heldBefore) await execution.barrier.passed;
  const reason = `waiting for ${request.locks.map(({ name }) => name).join(', ')}`;
  const patience = { afterMs: heldBefore ? undefined : maxWaitMs, cause: 'locks', message: 'the locks stayed taken' };
  const onWait = () => execution.record({ type: 'wait', key, reason });
  const held = await withDeadline(scope, patience, ({ signal }) => locks.acquire(key, request, signal, onWait));
  if (execution.halted.aborted) return frozen();
  if (scope.record.waiting) execution.record({ type: 'wait', key });
  if (!held && !heldBefore) return undefined;
  // An interrupted holder goes in without the locks, to close what had started. Only its clean-up waits for them.
  let regained: Promise<boolean> | undefined;
  const regain = async () => {
    await (regained ??= locks.acquire(key, request, execution.ending, onWait));
    if (scope.record.waiting && !execution.halted.aborted) execution.record({ type: 'wait', key });
  };
  if (!held) execution.lostLocks.set(key, regain);
  await scope.decide('locked', () => request.locks);
  try {
    return await body();
  } finally {
    execution.lostLocks.delete(key);
    void execution.effect(async () => locks.release(key));
  }
}

/** The locks that a node has got and not let go. The journals of the first release don't name them. */
export function locksHeldBy({ facts, outcome }: Readonly<NodeRecord>): LockRequest['locks'] {
  const locks = outcome ? undefined : facts?.get('locked');
  return Array.isArray(locks) ? (locks as LockRequest['locks']) : [];
}

/** Whether an unfinished node has got the locks that it asked for. */
export function holdsLocks({ facts }: Readonly<NodeRecord>): boolean {
  return facts?.has('locked') === true;
}

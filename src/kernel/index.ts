// Runs an interpreter durably: nodes, the journal, replay, graphs, fan-out, retry, deadlines, locks and signals.
// It knows no dialect.
//
// Start at `scope.ts`, which is all that a dialect sees, and `execute.ts`, which an entry point calls. `recorder.ts`
// commits the events of `journal.ts`, and `history.ts` is what they add up to. `generation/` works out what a retry keeps.
export { systemClock, type Clock } from './clock.ts';
export { shielded, untilDrained, untilStopped, withDeadline } from './deadline.ts';
export { execute, type RootNode } from './execute.ts';
export { fanOut, itemsOfWide } from './fan-out.ts';
export type { RetryPlan, RetryRequest } from './generation/contract.ts';
export { planRetry } from './generation/plan.ts';
export { recallPlan } from './generation/recall.ts';
export { findCycle, runGraph, type Dependencies } from './graph.ts';
export { History, type NodeRecord } from './history.ts';
export type { Interruption } from './interruption.ts';
export type * from './journal.ts';
export { Limiter } from './limiter.ts';
export type * from './metrics.ts';
export type * from './mocks.ts';
export { keyOf, ROOT_KEY, type Finished, type NodeSpec } from './nodes.ts';
export { realPodOf } from './pods.ts';
export { retry } from './retry.ts';
export type { Scope } from './scope.ts';
export type * from './setup.ts';
export { hasFailed, pathOf, wentWrong, withAllBelow } from './tree.ts';
export { awaitReply, holdsLocks, locksHeldBy, sleep, waitForResume, waitUntil, withLocks } from './waits.ts';

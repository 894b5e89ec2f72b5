import { hash } from 'node:crypto';
import { frozen, type Execution } from './execution.ts';
import type { NodeRecord } from './history.ts';
import type { NodeLabel, Outcome } from './journal.ts';
import type { Limiter } from './limiter.ts';
import type { RunSetup } from './setup.ts';

export interface NodeSpec extends NodeLabel {
  /** Tells the node from its siblings: a task's name, an item's index, an attempt. Never a count of what ran before. */
  readonly segment: string;
  /** The node starts only when it has a place in each, and keeps them until it ends. */
  readonly limiters?: readonly Limiter[];
  /** For a retry: the siblings that it waits for. If an edit changes them, it runs again. */
  readonly after?: readonly string[];
  /** For a retry: whether the author allows for this failure, which is then no reason to run it again. */
  readonly tolerates?: (outcome: Outcome) => boolean;
  /** For a retry: it closes its parent's work, however that went, and so runs again with the parent. */
  readonly isCleanUp?: boolean;
}

export interface Finished<Result> extends Outcome<Result> {
  readonly startedAt: number;
  readonly finishedAt: number;
}

export interface NodeRequest<Result> {
  readonly parent?: string;
  readonly spec: NodeSpec;
  readonly signal: AbortSignal;
  readonly admit?: () => boolean;
  readonly body: (node: NodeRecord) => Promise<Outcome<Result>>;
}

/** Neither timing nor the order of declaration can change a key. */
export function keyOf(parent: string | undefined, segment: string): string {
  return hash('sha256', `${parent ?? ''}/${segment}`).slice(0, 24);
}

/** Answers from the journal, re-enters a node that had started, or starts a new one if `admit` allows. */
export async function enterNode<Result>(
  execution: Execution,
  request: NodeRequest<Result>,
): Promise<Finished<Result> | undefined> {
  const { spec, body } = request;
  const key = keyOf(request.parent, spec.segment);
  if (execution.rehearsal) return execution.rehearsal.enter(key, request);
  const known = execution.history.nodes.get(key);
  if (known?.outcome) return finished(known, known.outcome as Outcome<Result>);

  const places: Limiter[] = [];
  try {
    if (known?.isReopened && spec.limiters?.length) {
      await waitForTurn(execution, request, places);
    } else if (known) {
      places.push(...(spec.limiters ?? []));
      for (const limiter of places) limiter.seize();
      // Starting every body on an empty stack lets nodes nest to any depth.
      await Promise.resolve();
    } else {
      await waitForTurn(execution, request, places);
      if (execution.halted.aborted) return await frozen();
      if (request.admit?.() === false) return undefined;
      start(execution, key, request);
    }
    const node = execution.history.node(key);
    const outcome = await body(node);
    if (execution.halted.aborted) return await frozen();
    const { setup } = execution;
    const kept = asStored(outcome, setup);
    execution.record({ type: 'end', key, at: setup.clock.now(), outcome: kept });
    return finished(node, kept);
  } catch (error) {
    execution.halt(error);
    return await frozen();
  } finally {
    // A turn later, so that the caller has seen this outcome before the next in line asks to be admitted.
    if (places.length > 0) setImmediate(() => places.forEach((limiter) => limiter.release()));
  }
}

async function waitForTurn(execution: Execution, { spec, signal }: NodeRequest<unknown>, places: Limiter[]) {
  await execution.barrier.passed;
  for (const limiter of spec.limiters ?? []) if (await limiter.acquire(signal)) places.push(limiter);
  if (execution.control.suspended) await execution.control.unsuspended(signal);
}

function start(execution: Execution, key: string, { parent, spec }: NodeRequest<unknown>): void {
  const { name, kind, transparent, info, segment } = spec;
  if (execution.history.nodes.has(key)) throw new Error(`two nodes have the segment "${segment}"`);
  execution.record({ type: 'start', key, parent, name, kind, transparent, info, at: execution.setup.clock.now() });
}

export function asStored<Result>(outcome: Outcome<Result>, setup: Pick<RunSetup, 'mask'>): Outcome<Result> {
  const masked = (text: string | undefined) => text && (setup.mask?.(text) ?? text);
  const { phase, message, detail, result } = outcome;
  return { phase, message: masked(message), detail: masked(detail), result };
}

export function finished<Result>(node: NodeRecord, outcome: Outcome<Result>): Finished<Result> {
  return { ...outcome, startedAt: node.startedAt, finishedAt: node.finishedAt ?? node.startedAt };
}

export const ROOT_KEY = keyOf(undefined, '');

import { outcomeOfFault } from '../../dialect/index.ts';
import { Limiter, wentWrong, type Finished, type Interruption, type NodeSpec, type Scope } from '../../kernel/index.ts';
import type { NodeOutcome, NodeResult } from '../model/journal.ts';
import type { Template } from '../schema/template.ts';
import type { Boundary, Ended, Release } from './context.ts';
import { whyEnding } from './draining.ts';

export const DAEMON_RETIRED: Interruption = { cause: 'retired', message: 'the template that started it has ended' };

const FAIL_FAST_MESSAGE = 'template has failed or errored children and failFast enabled';

/** Makes calls, then stops the daemons among them. */
export async function withBoundary<T>(
  { run, home, depth, inHook, enclosing }: Pick<Boundary, 'run' | 'home' | 'depth' | 'inHook' | 'enclosing'>,
  { parallelism, failFast }: Pick<Template, 'parallelism' | 'failFast'>,
  makeCalls: (boundary: Boundary) => Promise<T>,
): Promise<T> {
  const over = new AbortController();
  const boundary: Boundary = {
    run,
    home,
    depth,
    inHook,
    enclosing,
    limiters: parallelism ? [new Limiter(parallelism)] : [],
    failFast: failFast ? { tripped: false } : undefined,
    over: over.signal,
    lingering: [],
  };
  const result = await makeCalls(boundary);
  if (boundary.lingering.length > 0) {
    over.abort(DAEMON_RETIRED);
    await Promise.all(boundary.lingering);
  }
  return result;
}

export function admitsMore(scope: Scope, boundary: Boundary): boolean {
  const { overrun } = boundary.run.extent;
  // Past a limit only the workflow and its entrypoint go on, since they may have cleaning up to do.
  if (overrun && boundary.depth > 1) boundary.refusal ??= outcomeOfFault(overrun, {}).message;
  return whyCutShort(scope, boundary) === undefined;
}

export function noteEnd(boundary: Boundary, ended: Ended | undefined): void {
  if (boundary.failFast && ended && wentWrong(ended)) boundary.failFast.tripped = true;
}

/** Why a call never started. */
export function whyCutShort(scope: Scope, boundary: Boundary): string | undefined {
  return boundary.failFast?.tripped ? FAIL_FAST_MESSAGE : (whyEnding(scope, boundary) ?? boundary.refusal);
}

/** Starts a node that may let its caller move on before it ends, and that is stopped when the boundary is over. */
export function lingeringNode(
  scope: Scope,
  boundary: Boundary,
  admit: (() => boolean) | undefined,
  spec: NodeSpec,
  body: (node: Scope, release: Release) => Promise<NodeOutcome>,
): Promise<Ended | undefined> {
  return new Promise((resolve) => {
    // A daemon that is retried is released again, and later steps need its new address.
    const result: NodeResult = {};
    const enter = (node: Scope) =>
      body(node, (ready) => {
        const { startedAt } = node.record;
        resolve({
          phase: 'succeeded',
          result: Object.assign(result, ready),
          startedAt,
          finishedAt: startedAt,
          stopped,
        });
      });
    const stopped = scope.under([scope.signal, boundary.over], (inner) => inner.nodeIf(admit, spec, enter));
    boundary.lingering.push(stopped.then((finished) => resolve(finished && asItWasSeen(finished))));
  });
}

/** Replay must show the caller a daemon that was ready, whatever became of it afterwards. */
function asItWasSeen(finished: Finished<NodeResult>): Ended {
  const { ip } = finished.result;
  if (ip === undefined) return finished;
  return { ...finished, phase: 'succeeded', result: { ip }, stopped: Promise.resolve(finished) };
}

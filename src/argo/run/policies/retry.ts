import { orFault } from '../../../dialect/index.ts';
import { retry, wentWrong, withDeadline, type Finished, type Scope } from '../../../kernel/index.ts';
import { spanOf } from '../../../manifests/index.ts';
import { phaseOf, statusMessageOf, type NodeOutcome, type NodeResult } from '../../model/journal.ts';
import { naturalNumber, retryPolicy, waitMs } from '../../model/settings.ts';
import { produced, type Bindings, type Frames } from '../../references/bindings.ts';
import { holds, resolveSetting } from '../../references/resolve.ts';
import type { RetryStrategy } from '../../schema/policies.ts';
import type { Activation } from '../context.ts';
import { unlessEnding, whyEnding } from '../draining.ts';
import { catchingFaults } from '../outcomes.ts';

type Attempt = Finished<NodeResult>;

/** Starts the node of an attempt, and runs its body inside `limited`. */
export type StartAttempt = (
  index: number,
  variables: NonNullable<Frames['retry']>,
  limited: (node: Scope, body: (scope: Scope) => Promise<NodeOutcome>) => Promise<NodeOutcome>,
) => Promise<Attempt>;

const TRANSIENT =
  /timed out|timeout|connection (?:refused|reset)|ECONN(?:REFUSED|RESET)|ETIMEDOUT|EAI_AGAIN|socket hang up/i;

export async function withRetries(
  scope: Scope,
  activation: Activation,
  strategy: RetryStrategy,
  start: StartAttempt,
): Promise<NodeOutcome> {
  const { run, bindings } = activation;
  const rules = rulesOf(strategy, bindings);
  const { startedAt } = scope.record;
  const endsAt = rules.maxDurationMs === undefined ? undefined : startedAt + rules.maxDurationMs;
  let count = 0;

  /** How long to wait before the next attempt, or why there is none. */
  const verdictOn = (last: Attempt, index: number, now: number): number | string | undefined => {
    if (!wentWrong(last) || !rules.covers(last)) return last.message;
    if (run.extent.overrun) return run.extent.overrun.message;
    if (endsAt !== undefined && now >= endsAt) return 'Max duration limit exceeded';
    if (index >= rules.limit) return 'No more retries left';
    const delayMs = rules.delayMs(index);
    if (endsAt !== undefined && now + delayMs > endsAt) return 'Backoff would exceed max duration limit';
    const seen = { ...bindings, retry: { ...variablesAfter(last, '-1'), retries: String(index) } };
    if (strategy.expression && !holds(strategy.expression, seen)) return 'retryStrategy.expression evaluated to false';
    return delayMs;
  };

  const last = await unlessEnding(scope, activation, (waiting) =>
    retry<Attempt>(waiting, {
      attempt: (index, before) => {
        count = index;
        if (index > 0) run.extent.addCalls(1, spanOf(strategy));
        return start(index, { ...variablesAfter(before, '0'), retries: String(index) }, (node, body) => {
          // As upstream has it, `maxDuration` never cuts the first attempt short.
          const afterMs = endsAt === undefined || index === 0 ? undefined : endsAt - node.record.startedAt;
          return withDeadline(node, { afterMs, cause: 'maxDuration', message: 'Max duration limit exceeded' }, body);
        });
      },
      delayMsAfter(attempt, index, now) {
        const verdict = orFault(() => verdictOn(attempt, index, now));
        return typeof verdict === 'number' ? verdict : undefined;
      },
    }),
  );
  if (!wentWrong(last)) return last;
  return catchingFaults(() => {
    const verdict = verdictOn(last, count, last.finishedAt);
    const message = whyEnding(scope, activation) ?? (typeof verdict === 'number' ? last.message : verdict);
    const failedChild = message === last.message ? last.result.failedChild : undefined;
    return { phase: last.phase, message, result: { ...last.result, failedChild } };
  });
}

function variablesAfter(last: Attempt | undefined, noExitCode: string) {
  return {
    exitCode: last?.result.outputs?.exitCode ?? noExitCode,
    status: last ? phaseOf(last) : '',
    duration: String(last ? Math.round((last.finishedAt - last.startedAt) / 1000) : 0),
    message: produced((last && statusMessageOf(last)) ?? ''),
  };
}

function rulesOf(strategy: RetryStrategy, bindings: Bindings) {
  const { backoff } = strategy;
  const policy =
    resolveSetting(strategy.retryPolicy, retryPolicy, bindings) ?? (strategy.expression ? 'Always' : 'OnFailure');
  const limit = resolveSetting(strategy.limit, naturalNumber, bindings) ?? Infinity;
  const baseMs = resolveSetting(backoff?.duration, waitMs, bindings) ?? 0;
  const factor = resolveSetting(backoff?.factor, naturalNumber, bindings) || 1;
  const capMs = resolveSetting(backoff?.cap, waitMs, bindings) ?? Number.MAX_SAFE_INTEGER / 2;
  return {
    limit,
    maxDurationMs: resolveSetting(backoff?.maxDuration, waitMs, bindings),
    delayMs(index: number): number {
      const backoffMs = Math.min(baseMs && baseMs * factor ** index, capMs);
      // Attempts that fail at once, for ever, would otherwise fill the disk in minutes.
      const leastMs = limit === Infinity ? Math.min((index - 5) * 20, 1000) : 0;
      return Math.max(backoffMs, leastMs, 0);
    },
    covers({ phase, message = '' }: Attempt): boolean {
      if (policy === 'OnTransientError') return TRANSIENT.test(message);
      return policy === 'Always' || (policy === 'OnFailure') === (phase === 'failed');
    },
  };
}

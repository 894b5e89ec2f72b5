import type { Scope } from '../../kernel/index.ts';
import { DiagnosticError } from '../../manifests/index.ts';
import type { MemoFact, NodeOutcome, Outputs } from '../model/journal.ts';
import { durationMs } from '../model/settings.ts';
import type { Bindings } from '../references/bindings.ts';
import { resolveSetting, resolveString } from '../references/resolve.ts';
import type { Memoize } from '../schema/policies.ts';
import type { Run } from './context.ts';
import { shareGlobals } from './globals.ts';

/** Answers from the cache if it can, and otherwise stores what `body` gives when it succeeds. */
export async function memoized(
  scope: Scope,
  run: Run,
  memoize: Memoize | undefined,
  bindings: Bindings,
  body: () => Promise<NodeOutcome>,
): Promise<NodeOutcome> {
  if (!memoize) return body();
  const cacheName = resolveString(memoize.cache.configMap.name, bindings);
  const cache = `${run.identity.namespace}/${cacheName}`;
  const wanted = resolveString(memoize.key, bindings);
  if (wanted === '') throw new DiagnosticError('invalid-value', memoize.key.span, 'the key of the cache is empty');
  const maxAgeMs = resolveSetting(memoize.maxAge, durationMs, bindings) ?? Infinity;
  const now = await scope.decide('memo:at', (time) => time);
  const { hit, key, outputs } = await scope.perform('memo', async ({ memo }): Promise<MemoFact> => {
    const entry = await memo.get(cache, wanted);
    const isFresh = entry !== undefined && now - entry.storedAt <= maxAgeMs;
    return { hit: isFresh, key: wanted, cacheName, outputs: isFresh ? (entry.value as Outputs) : undefined };
  });
  if (hit) {
    shareGlobals(scope, outputs);
    return { phase: 'succeeded', result: { outputs } };
  }
  const outcome = await body();
  if (outcome.phase !== 'succeeded') return outcome;
  await scope.perform('memo:stored', ({ memo }) => memo.put(cache, key, outcome.result.outputs ?? {}).then(() => true));
  return outcome;
}

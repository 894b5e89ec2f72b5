import type { Scope, World } from '../../../kernel/index.ts';
import { DiagnosticError, type Text } from '../../../manifests/index.ts';
import type { ArtifactStore } from '../../../pod/index.ts';
import type { MemoFact, NodeOutcome, Outputs } from '../../model/journal.ts';
import { durationMs } from '../../model/settings.ts';
import type { Bindings } from '../../references/bindings.ts';
import { resolveSetting, resolveString } from '../../references/resolve.ts';
import { isPlain } from '../../references/tags.ts';
import type { Template } from '../../schema/template.ts';
import type { Run } from '../context.ts';
import { shareGlobals } from '../values/globals.ts';

/** Answers from the cache if it can, and otherwise stores what `body` gives when it succeeds. */
export async function memoized(
  scope: Scope,
  run: Run,
  template: Template,
  bindings: Bindings,
  body: () => Promise<NodeOutcome>,
): Promise<NodeOutcome> {
  const { memoize } = template;
  if (!memoize || scope.mocks?.bypassesCache) return body();
  const cacheName = resolveString(memoize.cache.configMap.name, bindings);
  const cache = `${run.identity.namespace}/${cacheName}`;
  const wanted = resolveString(memoize.key, bindings);
  if (wanted === '') throw new DiagnosticError('invalid-value', memoize.key.span, 'the key of the cache is empty');
  const maxAgeMs = resolveSetting(memoize.maxAge, durationMs, bindings) ?? Infinity;
  const now = await scope.decide('memo:at', (time) => time);
  const lookUp = async ({ memo, artifacts }: World, signal: AbortSignal): Promise<MemoFact> => {
    const entry = await memo.get(cache, wanted);
    const found = entry && now - entry.storedAt <= maxAgeMs ? (entry.value as Outputs) : undefined;
    const hit = found !== undefined && isComplete(found, template) && (await areKept(found, artifacts, signal));
    return { hit, key: wanted, cacheName, outputs: hit ? found : undefined };
  };
  const { hit, key, outputs } = await scope.perform('memo', lookUp, () => [cache, wanted]);
  if (hit) {
    scope.note('remark', `from the cache "${cacheName}"`);
    shareGlobals(scope, outputs);
    return { phase: 'succeeded', result: { outputs } };
  }
  const outcome = await body();
  if (outcome.phase !== 'succeeded') return outcome;
  await scope.perform('memo:stored', ({ memo }) => memo.put(cache, key, outcome.result.outputs ?? {}).then(() => true));
  return outcome;
}

/** The template may have gained an output since. Only a pod's artifacts are sure to be made. */
function isComplete(entry: Outputs, { outputs, container, script, steps, dag }: Template): boolean {
  const isPod = (container ?? script) !== undefined;
  const hasAll = (declared: readonly { name: Text }[] = [], made: readonly { name: string }[] = []) =>
    declared.every(({ name }) => !isPlain(name) || made.some((each) => each.name === name.value));
  const artifacts = isPod ? outputs?.artifacts?.filter(({ optional }) => !optional) : [];
  return (
    hasAll(isPod || steps || dag ? outputs?.parameters : [], entry.parameters) && hasAll(artifacts, entry.artifacts)
  );
}

/** Garbage collection may have removed an artifact. A store that can't say is believed to have it. */
async function areKept({ artifacts = [] }: Outputs, store: ArtifactStore, signal: AbortSignal): Promise<boolean> {
  const doubted = artifacts.filter(({ gc, location }) => gc !== undefined || location.kind === 'repository');
  const listings = await Promise.allSettled(doubted.map(({ location }) => store.list(location, signal)));
  return listings.every((listing) => listing.status === 'rejected' || listing.value.length > 0);
}

import type { Scope } from '../../kernel/index.ts';
import type { Text } from '../../manifests/index.ts';
import type { NodeOutcome } from '../model/journal.ts';
import { basisOf } from '../references/basis.ts';
import type { Bindings } from '../references/bindings.ts';
import { resolveString } from '../references/resolve.ts';
import { refusalBy } from '../references/when.ts';

/** The outcome of a node whose `when` is false. The answer is journalled, so replay never waits for it. */
export async function skipUnless(scope: Scope, when: Text, bindings: Bindings): Promise<NodeOutcome | undefined> {
  const refusal = scope.record.facts?.has('when') ? null : await refusalBy(when, resolveString(when, bindings));
  const message = await scope.decide('when', () => scope.steady('when', refusal, () => basisOf(when, bindings)));
  return message === null ? undefined : { phase: 'skipped', message, result: {} };
}

import { ExpressionError } from '../../expr/errors.ts';
import { evaluateWhen } from '../../expr/when/index.ts';
import type { Scope } from '../../kernel/index.ts';
import { DiagnosticError, type Text } from '../../manifests/index.ts';
import type { NodeOutcome } from '../model/journal.ts';
import { basisOf } from '../references/basis.ts';
import type { Bindings } from '../references/bindings.ts';
import { resolveString } from '../references/resolve.ts';
import { tagsOf } from '../references/tags.ts';

const ANY_TEXT = `A tag's value is pasted in as it is; to test any text, write the whole condition as "{{= … }}"`;
const MAX_QUOTED_LENGTH = 300;

/** The outcome of a node whose `when` is false. The answer is journalled, so replay never waits for it. */
export async function skipUnless(scope: Scope, when: Text, bindings: Bindings): Promise<NodeOutcome | undefined> {
  const refusal = scope.record.facts?.has('when') ? null : await refusalBy(when, resolveString(when, bindings));
  const message = await scope.decide('when', () => scope.steady('when', refusal, () => basisOf(when, bindings)));
  return message === null ? undefined : { phase: 'skipped', message, result: {} };
}

/** `text` is the condition with its tags filled in. Gives null if it holds. */
export async function refusalBy(when: Text, text: string): Promise<string | null> {
  const quoted = (text.length > MAX_QUOTED_LENGTH ? `${text.slice(0, MAX_QUOTED_LENGTH)}…` : text)
    .replace(/\s+/g, ' ')
    .trim();
  try {
    return (await evaluateWhen(text)) ? null : `when '${quoted}' evaluated false`;
  } catch (error) {
    if (!(error instanceof ExpressionError)) throw error;
    const hint = tagsOf(when).some(({ kind }) => kind === 'reference')
      ? [error.hint ?? [], ANY_TEXT].flat().join('. ')
      : error.hint;
    throw new DiagnosticError('when', when.span, `when '${quoted}': ${error.message}`, hint);
  }
}

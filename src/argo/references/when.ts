import { ExpressionError } from '../../expr/errors.ts';
import { evaluateWhen } from '../../expr/when/index.ts';
import { DiagnosticError, type Text } from '../../manifests/index.ts';
import { clipped } from '../../text/index.ts';
import { tagsOf } from './tags.ts';

const ANY_TEXT = `A tag's value is pasted in as it is; to test any text, write the whole condition as "{{= … }}"`;
const MAX_QUOTED_LENGTH = 300;

/** `text` is the condition with its tags filled in. Gives null if it holds. */
export async function refusalBy(when: Text, text: string): Promise<string | null> {
  const quoted = clipped(text, MAX_QUOTED_LENGTH).replace(/\s+/g, ' ').trim();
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

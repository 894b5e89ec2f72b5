// Owns the language of Argo's `when` field, which is govaluate and not expr. Its tags are substituted beforehand.
import { ExpressionError, type Problem } from '../errors.ts';
import { MAX_SOURCE_LENGTH, resetBudget } from '../limits.ts';
import { describe, evaluate, onBehalfOf } from './evaluate.ts';
import { tokenize, type Token } from './lexer.ts';
import { parse } from './parser.ts';

const isRegexTest = (token: Token | undefined) => token?.text === '=~' || token?.text === '!~';

/** Empty means true. Rejects with `ExpressionError`. It is async so that only `=~` and `!~` load RE2. */
export async function evaluateWhen(text: string): Promise<boolean> {
  if (text === '') return true;
  if (text.length > MAX_SOURCE_LENGTH) {
    throw new ExpressionError({ start: 0, end: 1 }, 'the condition is longer than 1,000,000 characters');
  }
  resetBudget();
  const tokens = tokenize(text);
  const tree = parse(tokens);
  const regex = tokens.some(isRegexTest) ? await import('../go/regex.ts') : undefined;
  // A bad pattern is a fault even where it would not be reached.
  for (const [index, token] of tokens.entries()) {
    const { value } = token;
    if (isRegexTest(tokens[index - 1]) && typeof value === 'string')
      onBehalfOf(token, () => regex?.compileRegex(value));
  }
  const result = evaluate(tree, (subject, pattern) => regex?.compileRegex(pattern).test(subject) === true);
  if (typeof result === 'boolean') return result;
  const message = `the condition must be true or false, not ${describe(result)}`;
  throw new ExpressionError({ start: 0, end: text.length }, message, 'compare it with ==');
}

/** For a condition that holds no tags. */
export async function checkWhen(text: string): Promise<Problem[]> {
  try {
    await evaluateWhen(text);
    return [];
  } catch (error) {
    if (error instanceof ExpressionError) return [error];
    throw error;
  }
}

import { celEnv, celFunc, CelScalar, isCelError, parse, plan } from '@bufbuild/cel';
import { errorMessage } from '../../system/index.ts';
import { liftLongStrings } from './long-strings.ts';
import { checkTypes } from './types.ts';

/** Go's CEL has the same limit, though there long strings count too. */
const MAX_LENGTH = 100_000;

const { BOOL, STRING } = CelScalar;
const matchesMethod = plan(celEnv(), parse('text.matches(pattern)'));
// The standard has this form too, and the library only the method.
const matches = celFunc('matches', [STRING, STRING], BOOL, (text, pattern) => {
  const answer = matchesMethod({ text, pattern });
  if (isCelError(answer)) throw answer;
  return answer === true;
});
const env = celEnv({ funcs: [matches] });

/** Throws if the expression's syntax, names or types are wrong. */
export function compile(expression: string): () => unknown {
  const { source, strings } = liftLongStrings(expression);
  if (source.length > MAX_LENGTH) throw new Error(`apart from its strings, it is longer than ${MAX_LENGTH} characters`);
  const parsed = parse(source);
  checkTypes(parsed.expr, env, strings.keys());
  return () => plan(env, parsed)(Object.fromEntries(strings));
}

/** Gives the answer, or else the end of a sentence that says why there is none. */
export function evaluate(expression: string): boolean | string {
  try {
    const value = compile(expression)();
    if (isCelError(value)) throw value;
    return typeof value === 'boolean' ? value : 'is not true or false';
  } catch (error) {
    return `failed: ${errorMessage(error)}`;
  }
}

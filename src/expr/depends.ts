// The `depends` field of a DAG task: `build && (test.Succeeded || !lint.Failed)`.
import { nearest } from '../text/index.ts';
import { ExpressionError, guessHint, type Span } from './errors.ts';
import { MAX_NESTING } from './limits.ts';

const RESULTS = [
  'Succeeded',
  'Failed',
  'Errored',
  'Skipped',
  'Omitted',
  'Daemoned',
  'AnySucceeded',
  'AllFailed',
] as const;

export type TaskResult = (typeof RESULTS)[number];

export interface Term extends Span {
  readonly task: string;
  /** Undefined for a bare task, which stands for Succeeded, Skipped or Daemoned. */
  readonly result: TaskResult | undefined;
}

type Holds = (task: string, result: TaskResult) => boolean;

export interface Depends {
  readonly terms: readonly Term[];
  readonly evaluate: (holds: Holds) => boolean;
}

type Test = Depends['evaluate'];

const BARE_TASK: TaskResult[] = ['Succeeded', 'Skipped', 'Daemoned'];
const TOKEN = /&&|\|\||[A-Za-z\d][\w.-]*|\S/gu;

const HINTS = new Map(
  Object.entries({
    and: 'write &&',
    '&': 'write &&',
    ',': 'write &&',
    or: 'write ||',
    '|': 'write ||',
    '{': 'tags are not substituted here',
  }),
);

/** `!` binds tightest, then `&&`. Throws `ExpressionError`. */
export function parseDepends(source: string): Depends {
  const tokens = Array.from(source.matchAll(TOKEN), ({ 0: text, index }) => ({
    text,
    start: index,
    end: index + text.length,
  }));
  const end = tokens.at(-1)?.end ?? 0;
  const terms: Term[] = [];
  let position = 0;

  const peek = () => tokens[position] ?? { text: '', start: end, end };
  const accept = (text: string) => peek().text === text && ++position > 0;

  function unexpected(wanted: string): ExpressionError {
    const { text } = peek();
    const hint = tokens[position - 1]?.text === 'not' ? 'write !' : HINTS.get(text.toLowerCase());
    return new ExpressionError(
      peek(),
      `expected ${wanted}, ${text === '' ? 'but the text ends' : `not "${text}"`}`,
      hint,
    );
  }

  function joined(operator: string, operand: () => Test): Test[] {
    const operands = [operand()];
    while (accept(operator)) operands.push(operand());
    return operands;
  }

  function disjunction(depth: number): Test {
    const alternatives = joined('||', () => {
      const parts = joined('&&', () => operand(depth));
      return (holds) => parts.every((part) => part(holds));
    });
    return (holds) => alternatives.some((alternative) => alternative(holds));
  }

  function operand(depth: number): Test {
    if (depth > MAX_NESTING) throw new ExpressionError(peek(), 'the condition is nested more than 250 levels deep');
    if (accept('!')) {
      const negated = operand(depth + 1);
      return (holds) => !negated(holds);
    }
    if (accept('(')) {
      const inner = disjunction(depth + 1);
      if (!accept(')')) throw unexpected('&&, || or )');
      return inner;
    }
    if (!/^[A-Za-z\d]/.test(peek().text)) throw unexpected('a task');
    const term = readTerm(peek());
    position++;
    terms.push(term);
    const results = term.result === undefined ? BARE_TASK : [term.result];
    return (holds) => results.some((result) => holds(term.task, result));
  }

  const evaluate = disjunction(0);
  if (position < tokens.length) throw unexpected('&& or ||');
  return { terms, evaluate };
}

function readTerm({ text, start, end }: Span & { text: string }): Term {
  const [task = '', ...rest] = text.split('.');
  if (/^\d/.test(task)) {
    throw new ExpressionError(
      { start, end },
      `"${task}" starts with a digit, so depends cannot name it`,
      'rename the task',
    );
  }
  const name = rest.join('.');
  const result = RESULTS.find((known) => known === name);
  if (rest.length === 0 || result !== undefined) return { task, result, start, end };
  throw new ExpressionError(
    { start: start + task.length + 1, end },
    `"${name}" is not a task result`,
    guessHint(nearest(name, RESULTS)) ?? `use one of ${RESULTS.join(', ')}`,
  );
}

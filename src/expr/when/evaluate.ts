import { ExpressionError, ValueError } from '../errors.ts';
import { deepEqual } from '../go/equal.ts';
import { formatValue } from '../go/format.ts';
import { power } from '../go/numbers.ts';
import { compareStrings, excerpt } from '../go/strings.ts';
import { truncate } from '../value.ts';
import { QUOTE_HINT, type Scalar, type Token } from './lexer.ts';
import type { Node } from './parser.ts';

/** `a, b` makes a list, and `false ? x` makes nil. */
export type Result = Scalar | null | Result[];

export type Matches = (text: string, pattern: string) => boolean;

const unsigned = (value: number) => BigInt.asUintN(64, truncate(value));
const places = (value: number) => (unsigned(value) < 64n ? unsigned(value) : 64n);

const ON_NUMBERS = new Map<string, (a: number, b: number) => number>([
  ['+', (a, b) => a + b],
  ['-', (a, b) => a - b],
  ['*', (a, b) => a * b],
  ['/', (a, b) => a / b],
  ['%', (a, b) => a % b],
  ['**', power],
  ['&', (a, b) => Number(truncate(a) & truncate(b))],
  ['|', (a, b) => Number(truncate(a) | truncate(b))],
  ['^', (a, b) => Number(truncate(a) ^ truncate(b))],
  ['<<', (a, b) => Number(BigInt.asUintN(64, unsigned(a) << places(b)))],
  ['>>', (a, b) => Number(unsigned(a) >> places(b))],
]);

const ORDERINGS = new Map<string, (a: number, b: number) => boolean>([
  ['<', (a, b) => a < b],
  ['>', (a, b) => a > b],
  ['<=', (a, b) => a <= b],
  ['>=', (a, b) => a >= b],
]);

export const describe = (value: Result): string =>
  typeof value === 'string' ? excerpt(value) : Array.isArray(value) ? 'a list' : formatValue(value);

export function evaluate(node: Node, matches: Matches): Result {
  if (node.kind === 'value') return node.value;
  if (node.kind === 'prefix') return applyPrefix(node.operator, evaluate(node.operand, matches));
  let left = evaluate(node.first, matches);
  for (const [operator, operand] of node.rest) {
    const decided = shortCircuit(operator.text, left);
    left = decided === undefined ? apply(operator, left, evaluate(operand, matches), matches) : decided;
  }
  return left;
}

function applyPrefix(operator: Token, value: Result): Result {
  if (operator.text === '!' && typeof value === 'boolean') return !value;
  if (operator.text !== '!' && typeof value === 'number')
    return operator.text === '-' ? -value : Number(~truncate(value));
  throw new ExpressionError(operator, `cannot apply ${operator.text} to ${describe(value)}`, QUOTE_HINT);
}

function shortCircuit(operator: string, left: Result): Result | undefined {
  if (operator === '&&' || operator === '||') return left === (operator === '||') ? left : undefined;
  if (operator === '?') return left === false ? null : undefined;
  return (operator === ':' || operator === '??') && left !== null ? left : undefined;
}

/** Blames the token for a `ValueError`. */
export function onBehalfOf<T>(token: Token, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw error instanceof ValueError ? new ExpressionError(token, error.message, error.hint) : error;
  }
}

function apply(operator: Token, left: Result, right: Result, matches: Matches): Result {
  const result = onBehalfOf(operator, () => combine(operator.text, left, right, matches));
  if (result !== undefined) return result;
  const message = `cannot apply ${operator.text} to ${describe(left)} and ${describe(right)}`;
  throw new ExpressionError(operator, message, hintFor(operator.text));
}

/** Undefined when the operator takes no such operands. */
function combine(operator: string, left: Result, right: Result, matches: Matches): Result | undefined {
  switch (operator) {
    case '==':
    case '!=':
      return deepEqual(left, right) === (operator === '==');
    case '&&':
    case '||':
      return typeof left === 'boolean' && typeof right === 'boolean' ? right : undefined;
    case '?':
      return left === true ? right : undefined;
    case ':':
    case '??':
      return right;
    case ',':
      if (!Array.isArray(left)) return [left, right];
      left.push(right);
      return left;
    case 'in':
      return Array.isArray(right) ? right.some((item) => item === left) : undefined;
    case '=~':
    case '!~':
      return typeof left === 'string' && typeof right === 'string'
        ? matches(left, right) === (operator === '=~')
        : undefined;
    default:
      return calculate(operator, left, right);
  }
}

function calculate(operator: string, left: Result, right: Result): Result | undefined {
  const ordering = ORDERINGS.get(operator);
  if (typeof left === 'number' && typeof right === 'number')
    return (ordering ?? ON_NUMBERS.get(operator))?.(left, right);
  if (typeof left !== 'string' && typeof right !== 'string') return undefined;
  if (operator === '+') return formatValue(left) + formatValue(right);
  return typeof left === 'string' && typeof right === 'string' ? ordering?.(compareStrings(left, right), 0) : undefined;
}

function hintFor(operator: string): string {
  if (operator === 'in') return 'write two or more values in parentheses: x in (a, b)';
  if (operator === '=~' || operator === '!~') return 'both sides must be text; a quoted date counts as a number';
  if (ORDERINGS.has(operator)) return 'compare two numbers, unquoted, or two strings; comparisons do not chain';
  return ['&&', '||', '?'].includes(operator)
    ? 'only true and false, unquoted and in lower case, are bools'
    : QUOTE_HINT;
}

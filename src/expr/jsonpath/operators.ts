// The operators of filters. Operands that don't suit one give no value, and the filter passes over that item.
import { formatValue } from '../go/format.ts';
import { compileRegex } from '../go/regex.ts';
import { spendSteps } from '../limits.ts';
import { Dict, SizedInt, type Value } from '../value.ts';
import type { Operator } from './syntax.ts';

/** JSON's numbers are floats, and a length is an int64. */
export function numberOf(value: Value): number | undefined {
  if (value instanceof SizedInt) return Number(value.value);
  return typeof value === 'number' ? value : undefined;
}

export function negate(value: Value): boolean | undefined {
  const truth = truthOf(value);
  return truth === undefined ? undefined : !truth;
}

function truthOf(value: Value): boolean | undefined {
  if (typeof value === 'boolean' || value === null) return value === true;
  const number = numberOf(value);
  return number === 0 || number === 1 ? number === 1 : undefined;
}

function equal(left: Value, right: Value): boolean {
  if (typeof left === 'string' || typeof right === 'string') return left === right;
  const number = numberOf(left);
  return number === undefined ? formatValue(left) === formatValue(right) : number === numberOf(right);
}

function isIn(item: Value, collection: Value): boolean | undefined {
  const items = collection instanceof Dict ? [...collection.values()] : collection;
  if (!Array.isArray(items)) return undefined;
  spendSteps(items.length);
  return items.some((candidate) => equal(item, candidate));
}

type Operation = (left: Value, right: Value) => Value | undefined;

const on =
  <T>(convert: (value: Value) => T | undefined, combine: (a: T, b: T) => Value | undefined): Operation =>
  (left, right) => {
    const [a, b] = [convert(left), convert(right)];
    return a === undefined || b === undefined ? undefined : combine(a, b);
  };

export const OPERATIONS: Record<Operator, Operation> = {
  '||': on(truthOf, (a, b) => a || b),
  '&&': on(truthOf, (a, b) => a && b),
  '==': equal,
  '!=': (left, right) => !equal(left, right),
  '<': on(numberOf, (a, b) => a < b),
  '<=': on(numberOf, (a, b) => a <= b),
  '>': on(numberOf, (a, b) => a > b),
  '>=': on(numberOf, (a, b) => a >= b),
  '=~': (text, pattern) => compileRegex(formatValue(pattern)).test(formatValue(text)),
  in: isIn,
  'not in'(item, collection) {
    const found = isIn(item, collection);
    return found === undefined ? undefined : !found;
  },
  '+': on(numberOf, (a, b) => a + b),
  '-': on(numberOf, (a, b) => a - b),
  '*': on(numberOf, (a, b) => a * b),
  '/': on(numberOf, (a, b) => a / b),
  '%': on(numberOf, (a, b) => (Number.isInteger(a) && Number.isInteger(b) && b !== 0 ? a % b : undefined)),
  '**': on(numberOf, (a, b) => a ** b),
};

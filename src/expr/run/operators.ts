// The binary operators that always evaluate both sides.
import { ValueError } from '../errors.ts';
import { deepEqual } from '../go/equal.ts';
import { compileRegex } from '../go/regex.ts';
import { fromBytes } from '../go/strings.ts';
import { checkDepth, spendOnScan, spendOnText, spendSteps } from '../limits.ts';
import type { BinaryOperator, TextTest } from '../syntax/tree.ts';
import { Dict, Struct, Time, elementTypeOf, itemsOf, numberOf, typeNameOf, type Value } from '../value.ts';
import { ARITHMETIC, boundOf, compare, mismatch, range } from './arithmetic.ts';
import { isNil, keyIn } from './members.ts';

/** An int equals a float by value, also inside lists, but not inside maps. */
export function equal(left: Value, right: Value, depth = 0): boolean {
  if (typeof left === 'string' || typeof right === 'string' || typeof left === 'boolean') return left === right;
  if (numberOf(left) !== undefined && numberOf(right) !== undefined) return compare(left, right) === 0;
  if (left instanceof Time && right instanceof Time) return left.unixNanos === right.unixNanos;
  if (isNil(left) && isNil(right)) return true;
  const a = itemsOf(left);
  const b = itemsOf(right);
  if (a === undefined || b === undefined || (elementTypeOf(a) && elementTypeOf(b))) return deepEqual(left, right);
  checkDepth(depth);
  spendSteps(a.length);
  return a.length === b.length && a.every((item, index) => equal(item, b[index] ?? null, depth + 1));
}

export function isIn(needle: Value, haystack: Value): boolean {
  if (haystack instanceof Dict) return haystack.has(keyIn(haystack, needle));
  if (haystack instanceof Struct && typeof needle === 'string') return haystack.member(needle) !== undefined;
  const items = haystack === null ? [] : itemsOf(haystack);
  if (items === undefined) throw mismatch('in', typeNameOf(needle), typeNameOf(haystack));
  spendSteps(items.length / 16);
  return typeof needle === 'string' ? items.includes(needle) : items.some((item) => equal(item, needle));
}

/** There is no truthiness. */
export function boolOf(value: Value, role: string): boolean {
  if (typeof value === 'boolean') return value;
  throw notBool(role, typeNameOf(value));
}

export function notBool(role: string, type: string): ValueError {
  const example = { string: "x == 'true' or x != ''", nil: 'x != nil', list: 'len(x) > 0' }[type] ?? 'x != 0';
  return new ValueError(`${role} must be true or false, not ${type}`, `compare it, as in ${example}`);
}

const textTest =
  (operator: TextTest, test: (text: string, part: string) => boolean) =>
  (left: Value, right: Value): boolean => {
    if (isNil(left) || isNil(right)) return false;
    const text = operator === 'matches' && left instanceof Uint8Array ? fromBytes(left) : left;
    if (typeof text !== 'string' || typeof right !== 'string') {
      throw mismatch(operator, typeNameOf(left), typeNameOf(right));
    }
    (operator === 'matches' ? spendOnText : spendOnScan)(text);
    return test(text, right);
  };

export const OPERATIONS: Record<Exclude<BinaryOperator, '&&' | '||' | '??'>, (left: Value, right: Value) => Value> = {
  ...ARITHMETIC,
  '==': (a, b) => equal(a, b),
  '!=': (a, b) => !equal(a, b),
  '<': (a, b) => compare(a, b, '<') < 0,
  '>': (a, b) => compare(a, b, '>') > 0,
  '<=': (a, b) => compare(a, b, '<=') <= 0,
  '>=': (a, b) => compare(a, b, '>=') >= 0,
  '..': (a, b) => range(boundOf(a), boundOf(b)),
  in: isIn,
  matches: textTest('matches', (text, pattern) => compileRegex(pattern).test(text)),
  contains: textTest('contains', (text, part) => text.includes(part)),
  startsWith: textTest('startsWith', (text, part) => text.startsWith(part)),
  endsWith: textTest('endsWith', (text, part) => text.endsWith(part)),
};

// Arithmetic and ordering. Two ints give an int that wraps around; a float on either side gives a float.
import { ValueError } from '../errors.ts';
import { power } from '../go/numbers.ts';
import { compareStrings, concat } from '../go/strings.ts';
import { spendItems, spendOnText } from '../limits.ts';
import type { Arithmetic } from '../syntax/tree.ts';
import {
  Duration,
  numberOf,
  saturate,
  SizedInt,
  Time,
  truncate,
  typedList,
  typeNameOf,
  wrap,
  type Value,
} from '../value.ts';

/** An index, bound or count, for which a float is cut short. */
export function wholeNumberOf(value: Value, role: string): bigint {
  const number = numberOf(value);
  if (number !== undefined) return typeof number === 'number' ? truncate(number) : number;
  const hint = typeof value === 'string' ? 'convert it with int(…)' : undefined;
  throw new ValueError(`${role} must be a number, not ${typeNameOf(value)}`, hint);
}

/** Says which types an operator was given, and how to bring them together. */
export function mismatch(operator: string, left: string, right: string): ValueError {
  const has = (...types: string[]) => types.includes(left) || types.includes(right);
  let hint: string | undefined;
  if (has('string') && has('int', 'float')) {
    hint = `convert the string with asInt(…) or asFloat(…)${operator === '+' ? ', or the number with string(…)' : ''}`;
  } else if (has('string') && has('bool')) hint = "a string is never a bool: compare it with 'true'";
  else if (has('nil')) hint = 'give a default with ??';
  else if (has('float') && (operator === '%' || operator === '..')) hint = 'convert the float with int(…)';
  else if (has('list') && operator === '+') hint = 'join lists with concat(a, b)';
  else if (has('time.Month', 'time.Weekday')) hint = 'convert it with int(…) or string(…)';
  else if (has('time', 'duration') && has('int', 'float')) hint = "write a duration, such as duration('1h')";
  else if (has('string') && operator === 'in') hint = "to search a string, write text contains 'part'";
  else if (has('string') && operator === '||')
    hint = "for a default, write a ?? b, or sprig.default(b, a) to replace ''";
  return new ValueError(`cannot apply ${operator} to ${left} and ${right}`, hint);
}

type Operation = (left: Value, right: Value) => Value;

function numeric(
  operator: Arithmetic,
  onInts: (a: bigint, b: bigint) => Value,
  onFloats: ((a: number, b: number) => number) | undefined,
  onOthers?: (a: Value, b: Value) => Value | undefined,
): Operation {
  return (left, right) => {
    const a = numberOf(left);
    const b = numberOf(right);
    if (typeof a === 'bigint' && typeof b === 'bigint') return onInts(a, b);
    const result = a !== undefined && b !== undefined ? onFloats?.(Number(a), Number(b)) : onOthers?.(left, right);
    if (result === undefined) throw mismatch(operator, typeNameOf(left), typeNameOf(right));
    return result;
  };
}

export const later = (time: Time, nanos: bigint): Time => new Time(time.unixNanos + nanos, time.zone);

/** Stops at the longest duration, rather than wrapping around. */
export function between(end: Time, start: Time): Duration {
  return new Duration(saturate(end.unixNanos - start.unixNanos));
}

function addOthers(a: Value, b: Value): Value | undefined {
  if (typeof a === 'string' && typeof b === 'string') {
    spendOnText(b);
    return concat(a, b);
  }
  if (a instanceof Duration && b instanceof Time) return later(b, a.nanos);
  if (!(b instanceof Duration)) return undefined;
  if (a instanceof Time) return later(a, b.nanos);
  return a instanceof Duration ? new Duration(a.nanos + b.nanos) : undefined;
}

function subtractOthers(a: Value, b: Value): Value | undefined {
  if (a instanceof Time && b instanceof Time) return between(a, b);
  return b instanceof Duration ? addOthers(a, new Duration(-b.nanos)) : undefined;
}

/** A duration times a float is a float of nanoseconds. */
function multiplyOthers(left: Value, right: Value): Value | undefined {
  const [a, b] = [left, right].map((value) => (value instanceof Duration ? value.nanos : numberOf(value)));
  if (a === undefined || b === undefined) return undefined;
  return typeof a === 'bigint' && typeof b === 'bigint' ? new Duration(a * b) : Number(a) * Number(b);
}

function remainder(a: bigint, b: bigint): bigint {
  if (b === 0n) throw new ValueError('integer division by zero');
  return a % b;
}

const divide = (a: bigint | number, b: bigint | number) => Number(a) / Number(b);
const raise = (a: bigint | number, b: bigint | number) => power(Number(a), Number(b));

// prettier-ignore
export const ARITHMETIC: Record<Arithmetic, Operation> = {
  '+': numeric('+', (a, b) => wrap(a + b), (a, b) => a + b, addOthers),
  '-': numeric('-', (a, b) => wrap(a - b), (a, b) => a - b, subtractOthers),
  '*': numeric('*', (a, b) => wrap(a * b), (a, b) => a * b, multiplyOthers),
  '/': numeric('/', divide, divide),
  '%': numeric('%', remainder, undefined),
  '**': numeric('**', raise, raise),
};

export function negate(value: Value): Value {
  if (typeof value === 'number') return -value;
  if (typeof value === 'bigint') return wrap(-value);
  if (value instanceof SizedInt && numberOf(value) !== undefined) {
    const bits = value.kind === 'uint8' ? 8 : 64;
    return new SizedInt(value.kind, value.kind === 'int64' ? wrap(-value.value) : BigInt.asUintN(bits, -value.value));
  }
  const hint = value instanceof Duration ? 'multiply it by -1' : undefined;
  throw new ValueError(`cannot apply - to ${typeNameOf(value)}`, hint);
}

/** Negative, zero or positive; NaN when either is NaN. */
export function compare(left: Value, right: Value, operator = '<'): number {
  const a = numberOf(left);
  const b = numberOf(right);
  if (typeof a === 'bigint' && typeof b === 'bigint') return Number(a - b);
  if (a !== undefined && b !== undefined) return Number(a) === Number(b) ? 0 : Number(a) - Number(b);
  if (typeof left === 'string' && typeof right === 'string') return compareStrings(left, right);
  if (left instanceof Time && right instanceof Time) return Number(left.unixNanos - right.unixNanos);
  if (left instanceof Duration && right instanceof Duration) return Number(left.nanos - right.nanos);
  throw mismatch(operator, typeNameOf(left), typeNameOf(right));
}

export const boundOf = (value: Value): bigint => wholeNumberOf(value, 'each end of a range');

export function range(first: bigint, last: bigint): Value[] {
  spendItems(last - first + 1n);
  const items: Value[] = [];
  for (let item = first; item <= last; item++) items.push(item);
  return typedList('int', items);
}

// Sprig's loose conversions. None of them fails: what makes no sense becomes zero.
import { formatValue } from '../go/format.ts';
import { parseFloat64, parseInteger } from '../go/numbers.ts';
import { fromBytes } from '../go/strings.ts';
import { Dict, Duration, itemsOf, SizedInt, truncate, wrap, type Value } from '../value.ts';

/** A string may have a base prefix (`0x1f`, `010`) or a fraction, which is cut off; an exponent makes it junk. */
export function toInt(value: Value): bigint {
  if (typeof value === 'bigint') return value;
  if (typeof value === 'number') return truncate(value);
  if (typeof value === 'string') return parseInteger(value.replace(/^([-+]?\d*)\.\d*$/, '$1'), 0) ?? 0n;
  if (value instanceof SizedInt) return wrap(value.value);
  if (value instanceof Duration) return value.nanos;
  return value === true ? 1n : 0n;
}

export function toFloat(value: Value): number {
  if (typeof value === 'number') return value;
  if (typeof value === 'string') return parseFloat64(value) ?? 0;
  return Number(value instanceof SizedInt ? value.value : toInt(value));
}

export const toText = (value: Value): string => (value instanceof Uint8Array ? fromBytes(value) : formatValue(value));

/** Leaves out nil, and takes anything that is not a list as a list of one. */
export const toTexts = (value: Value): string[] =>
  (itemsOf(value) ?? [value]).filter((item) => item !== null).map(toText);

/** Whether a value is its type's zero. A time never is. */
export function isEmpty(value: Value): boolean {
  if (Array.isArray(value) || value instanceof Uint8Array) return value.length === 0;
  if (value instanceof Dict) return value.size === 0;
  if (value instanceof SizedInt || value instanceof Duration) return toInt(value) === 0n;
  return value === null || value === false || value === '' || value === 0n || value === 0;
}

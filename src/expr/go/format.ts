import { formatNanos } from '../../text/index.ts';
import { checkDepth, checkTextLength, spendSteps } from '../limits.ts';
import { Dict, Duration, Func, SizedInt, Time, type Value } from '../value.ts';
import { formatFloat } from './numbers.ts';
import { compareStrings } from './strings.ts';
import { formatTime } from './time-format.ts';
import { MONTHS, WEEKDAYS } from './time.ts';

const STEPS_PER_ITEM = 4;

/** Go's default format, `%v`: `[1 a <nil>]`, `map[a:1]`, `1m30s`. */
export const formatValue = (value: Value): string => format(value, 0);

function format(value: Value, depth: number): string {
  if (typeof value === 'string') return value;
  if (typeof value === 'number') return formatFloat(value);
  if (typeof value !== 'object') return String(value);
  if (value === null) return '<nil>';
  checkDepth(depth);
  if (Array.isArray(value)) return `[${joinWithinLimits(value, ' ', (item) => format(item, depth + 1))}]`;
  if (value instanceof Dict) {
    const entry = ([key, item]: [Value, Value]) => `${format(key, depth + 1)}:${format(item, depth + 1)}`;
    return `map[${joinWithinLimits(sortedEntries(value), ' ', entry)}]`;
  }
  if (value instanceof Uint8Array) return `[${value.join(' ')}]`;
  if (value instanceof SizedInt) return formatSizedInt(value);
  if (value instanceof Duration) return formatNanos(value.nanos);
  if (value instanceof Time) return formatTime(value, '2006-01-02 15:04:05.999999999 -0700 MST');
  return value instanceof Func ? `func ${value.name}` : value.format();
}

function formatSizedInt({ kind, value }: SizedInt): string {
  if (kind === 'time.Month') return MONTHS[Number(value) - 1] ?? String(value);
  return (kind === 'time.Weekday' ? WEEKDAYS[Number(value)] : undefined) ?? String(value);
}

/** A small value can hold one part many times over, so printing it is charged like any other work. */
export function joinWithinLimits<T>(items: readonly T[], separator: string, print: (item: T) => string): string {
  spendSteps(items.length * STEPS_PER_ITEM);
  let length = 0;
  const texts = items.map((item) => {
    const text = print(item);
    checkTextLength((length += text.length + separator.length));
    return text;
  });
  return texts.join(separator);
}

/** The entries in the order that Go prints them. */
export function sortedEntries(map: Dict): [Value, Value][] {
  spendSteps(map.size);
  return [...map].sort(([a], [b]) => compareKeys(a, b));
}

function compareKeys(a: Value, b: Value): number {
  if (typeof a === 'string' && typeof b === 'string') return compareStrings(a, b);
  if (typeof a !== typeof b) return compareStrings(typeof a, typeof b);
  if (typeof a === 'object' || typeof b === 'object') return compareStrings(formatValue(a), formatValue(b));
  return a < b ? -1 : a > b ? 1 : 0;
}

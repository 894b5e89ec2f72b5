import { ValueError } from '../errors.ts';
import { Duration, wrap } from '../value.ts';
import { excerpt } from './strings.ts';

export const MICROSECOND = 1000n;
export const MILLISECOND = 1000n * MICROSECOND;
export const SECOND = 1000n * MILLISECOND;
export const MINUTE = 60n * SECOND;
export const HOUR = 60n * MINUTE;

const UNITS = new Map([
  ['ns', 1n],
  ['us', MICROSECOND],
  ['\u00b5s', MICROSECOND],
  ['\u03bcs', MICROSECOND],
  ['ms', MILLISECOND],
  ['s', SECOND],
  ['m', MINUTE],
  ['h', HOUR],
]);

const TERM = /(?=\.?\d)(\d*)(?:\.(\d*))?([^\d.]*)/y;

/** `time.ParseDuration`: `1h30m`, `-1.5s`. */
export function parseDuration(text: string): Duration {
  const invalid = (reason: string) =>
    new ValueError(
      `${excerpt(text)} is not a duration${reason}`,
      'write it like "1h30m"; units are ns, us, ms, s, m, h',
    );
  const terms = text.replace(/^[+-]/, '');
  if (terms === '0') return new Duration(0n);
  let total = 0n;
  TERM.lastIndex = 0;
  do {
    const [matched, whole = '', fraction = '', name = ''] = TERM.exec(terms) ?? [];
    if (matched === undefined || Number(whole) > 2 ** 63) throw invalid('');
    const unit = UNITS.get(name);
    if (unit === undefined)
      throw invalid(name === '' ? ': the unit is missing' : `: there is no unit ${excerpt(name)}`);
    const digits = fraction.slice(0, 18);
    total += BigInt(whole) * unit + BigInt(Math.trunc(Number(digits) * (Number(unit) / 10 ** digits.length)));
  } while (TERM.lastIndex < terms.length);
  const nanos = text.startsWith('-') ? -total : total;
  if (wrap(nanos) !== nanos) throw invalid(': the longest is about 292 years');
  return new Duration(nanos);
}

export function formatDuration({ nanos }: Duration): string {
  const size = nanos < 0n ? -nanos : nanos;
  const sign = nanos < 0n ? '-' : '';
  if (size === 0n) return '0s';
  if (size < MICROSECOND) return `${nanos}ns`;
  if (size < MILLISECOND) return `${sign}${decimal(size, MICROSECOND)}\u00b5s`;
  if (size < SECOND) return `${sign}${decimal(size, MILLISECOND)}ms`;
  const hours = size >= HOUR ? `${size / HOUR}h` : '';
  const minutes = size >= MINUTE ? `${(size % HOUR) / MINUTE}m` : '';
  return `${sign}${hours}${minutes}${decimal(size % MINUTE, SECOND)}s`;
}

function decimal(nanos: bigint, unit: bigint): string {
  const fraction = String(unit + (nanos % unit))
    .slice(1)
    .replace(/0+$/, '');
  return fraction === '' ? `${nanos / unit}` : `${nanos / unit}.${fraction}`;
}

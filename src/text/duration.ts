// Durations as Go reads and writes them: `1h30m`, `-1.5s`.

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

/** If the text is no duration, `unit` is what stands in a unit's place, where that is the fault. */
export function parseNanos(text: string): bigint | { readonly unit?: string } {
  const terms = text.replace(/^[+-]/, '');
  if (terms === '0') return 0n;
  let total = 0n;
  TERM.lastIndex = 0;
  do {
    const [matched, whole = '', fraction = '', name = ''] = TERM.exec(terms) ?? [];
    if (matched === undefined || Number(whole) > 2 ** 63) return {};
    const unit = UNITS.get(name);
    if (unit === undefined) return { unit: name };
    const digits = fraction.slice(0, 18);
    total += BigInt(whole) * unit + BigInt(Math.trunc(Number(digits) * (Number(unit) / 10 ** digits.length)));
  } while (TERM.lastIndex < terms.length);
  return text.startsWith('-') ? -total : total;
}

export function formatNanos(nanos: bigint): string {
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

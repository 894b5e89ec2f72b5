// Numbers to and from text, as Go's strconv and fmt have it.
import { wrap } from '../value.ts';

const DECIMAL = /^[+-]?\d+$/;
const PREFIXED = /^[+-]?(?:0x(?:_?[\da-f])+|0b(?:_?[01])+|0o(?:_?[0-7])+|0(?:_?[0-7])*|[1-9](?:_?\d)*)$/i;
const DECIMAL_FLOAT = /^[+-]?(?:\d+(?:_\d+)*(?:\.(?:\d+(?:_\d+)*)?)?|\.\d+(?:_\d+)*)(?:e[+-]?\d+(?:_\d+)*)?$/i;
const HEX_FLOAT = /^([+-]?)0x(?=\.?[\da-f])([\da-f]*)(?:\.([\da-f]*))?p([+-]?\d+)$/i;
const LONGEST_NUMBER = 4096;

/** `strconv.ParseInt`. Base 0 reads prefixes, underscores, and a leading 0 as octal. Undefined unless it fits 64 bits. */
export function parseInteger(text: string, base: 10 | 0): bigint | undefined {
  if (text.length > LONGEST_NUMBER || !(base === 10 ? DECIMAL : PREFIXED).test(text)) return undefined;
  const digits = text.replace(/^[+-]|_/g, '');
  const magnitude = BigInt(base === 0 && /^0\d/.test(digits) ? `0o${digits}` : digits);
  const value = text.startsWith('-') ? -magnitude : magnitude;
  return wrap(value) === value ? value : undefined;
}

/** `strconv.ParseFloat`. Undefined for junk, and for a number too large to hold. */
export function parseFloat64(text: string): number | undefined {
  if (text.length > LONGEST_NUMBER) return undefined;
  if (/^[+-]?inf(?:inity)?$/i.test(text)) return text.startsWith('-') ? -Infinity : Infinity;
  if (/^nan$/i.test(text)) return NaN;
  const value = DECIMAL_FLOAT.test(text) ? Number(text.replaceAll('_', '')) : parseHexFloat(text);
  return Number.isFinite(value) ? value : undefined;
}

function parseHexFloat(text: string): number {
  const [matched, sign, whole = '', fraction = '', exponent] = HEX_FLOAT.exec(text) ?? [];
  if (matched === undefined) return NaN;
  const magnitude = Number(`0x${whole}${fraction}`) * 2 ** (Number(exponent) - 4 * fraction.length);
  return sign === '-' ? -magnitude : magnitude;
}

/** Go's `%v`: the shortest digits, with an exponent from 1e6 up and below 1e-4. */
export function formatFloat(value: number): string {
  if (Number.isNaN(value)) return 'NaN';
  if (!Number.isFinite(value)) return value > 0 ? '+Inf' : '-Inf';
  if (value === 0) return Object.is(value, -0) ? '-0' : '0';
  const size = Math.abs(value);
  return size >= 1e-4 && size < 1e6 ? String(value) : value.toExponential().replace(/(e[+-])(\d)$/, '$10$2');
}

export const roundHalfAway = (value: number): number => (value < 0 ? -Math.round(-value) : Math.round(value));

/** `math.Pow`, which squares repeatedly and so differs from JavaScript's `**` in the last digit. */
export function power(base: number, exponent: number): number {
  if (base === 1 || (base === -1 && Math.abs(exponent) === Infinity)) return 1;
  if (Math.abs(exponent) === 0.5 && base > 0) return exponent > 0 ? Math.sqrt(base) : 1 / Math.sqrt(base);
  const size = Math.abs(exponent);
  if (!Number.isFinite(size)) return base ** exponent;
  const whole = Math.floor(size) + (size % 1 > 0.5 ? 1 : 0);
  let result = size === whole ? 1 : Math.exp((size - whole) * Math.log(base));
  for (let bits = whole, square = base; bits > 0; bits = Math.floor(bits / 2), square *= square) {
    if (bits % 2 === 1) result *= square;
  }
  // Near the ends of the range the squares overflow before the answer does.
  if (!Number.isFinite(result) || Math.abs(result) < 2 ** -1022) return base ** exponent;
  return exponent < 0 ? 1 / result : result;
}

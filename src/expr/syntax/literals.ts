// The values of string and number literals.
import { ExpressionError, type Span } from '../errors.ts';
import { parseFloat64, parseInteger } from '../go/numbers.ts';
import { toBytes, toValidText } from '../go/strings.ts';

const ESCAPE = /\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|u\{[\da-fA-F]{1,6}\}|U[\da-fA-F]{8}|[0-3][0-7]{2}|[^])/g;
const SHORT_ESCAPES = new Map(Object.entries({ a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' }));

/** `quoted` has its quotes still on, and starts at `start`. In a string, `\xe9` is a code point. */
export function readString(quoted: string, start: number): string {
  if (quoted.startsWith('`')) return quoted.slice(1, -1).replaceAll('``', '`');
  return unescape(quoted, start, (code) => (code > 0x10ffff ? undefined : toValidText(String.fromCodePoint(code))));
}

/** In `b"…"`, `\xe9` is a byte. */
export function readBytes(quoted: string, start: number): Uint8Array {
  const stray = (code: number) => String.fromCharCode(code < 0x80 ? code : 0xdc00 + code);
  return toBytes(unescape(quoted, start, (code, escape) => (/^\\u/i.test(escape) ? undefined : stray(code))));
}

function unescape(quoted: string, start: number, decode: (code: number, escape: string) => string | undefined): string {
  const body = quoted.slice(1, -1).replaceAll('\r', '\n');
  return body.replace(ESCAPE, (escape, offset: number) => {
    const letter = escape.charAt(1);
    if (letter === '\\' || quoted.startsWith(letter)) return letter;
    const code = parseInt(escape.replace(/[\\xuU{}]/g, ''), /\d/.test(letter) ? 8 : 16);
    const text = escape.length === 2 ? SHORT_ESCAPES.get(letter) : decode(code, escape);
    if (text !== undefined) return text;
    const at = start + 1 + offset;
    throw new ExpressionError(
      { start: at, end: at + escape.length },
      `${escape} is not an escape`,
      `"'`.includes(letter)
        ? 'only the quote that opened the string is escaped'
        : `write \\${escape}, or put the string in backticks, which take no escapes`,
    );
  });
}

export function readNumber(text: string, span: Span): bigint | number {
  const digits = text.replaceAll('_', '').toLowerCase();
  const isFloat = !digits.startsWith('0x') && /[.e]/.test(digits);
  const value = isFloat ? parseFloat64(digits) : parseInteger(digits, /^0[xob]/.test(digits) ? 0 : 10);
  if (value !== undefined) return value;
  if (Number.isNaN(Number(digits))) throw new ExpressionError(span, `${text} is not a number`);
  const hint = isFloat ? undefined : 'ints end at 9223372036854775807; add .0 to make it a float';
  throw new ExpressionError(span, `the number is too large for ${isFloat ? 'a float' : 'an int'}`, hint);
}

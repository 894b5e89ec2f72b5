// Go's strings are bytes. Ours are JavaScript strings in which a byte that is not part of valid UTF-8, a "stray", is
// held as the lone surrogate U+DC00 + byte, so that cutting a character in two and joining it again loses nothing.
import { isUtf8 } from 'node:buffer';
import { ValueError } from '../errors.ts';
import { checkTextLength, spendSteps } from '../limits.ts';

const STRAY_BASE = 0xdc00;
const STRAY = /([\udc80-\udcff])/u;
const LONE_SURROGATE = /\p{Surrogate}/u;
const LONE_SURROGATES = /\p{Surrogate}/gu;
const NOT_ASCII = /[^\0-\x7f]/;
const SPACE = /\p{White_Space}/u;

export function toBytes(text: string): Buffer {
  if (!STRAY.test(text)) return Buffer.from(text);
  const parts = text.split(STRAY);
  return Buffer.concat(
    parts.map((part, index) => (index % 2 ? Buffer.of(part.charCodeAt(0) - STRAY_BASE) : Buffer.from(part))),
  );
}

export function fromBytes(bytes: Uint8Array): string {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  if (isUtf8(buffer)) return buffer.toString();
  let text = '';
  for (let at = 0; at < buffer.length;) {
    const lead = buffer.readUInt8(at);
    const width = lead < 0x80 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    const valid = lead < 0x80 || isUtf8(buffer.subarray(at, at + width));
    text += valid ? buffer.toString('utf8', at, at + width) : String.fromCharCode(STRAY_BASE + lead);
    at += valid ? width : 1;
  }
  return text;
}

export const byteLength = (text: string): number => (STRAY.test(text) ? toBytes(text).length : Buffer.byteLength(text));

export function sliceBytes(text: string, from: number, to?: number): string {
  return NOT_ASCII.test(text) ? fromBytes(toBytes(text).subarray(from, to)) : text.slice(from, to);
}

/** Makes a character again of strays that joining has brought together. */
export const mend = (text: string): string => (STRAY.test(text) ? fromBytes(toBytes(text)) : text);

export function concat(left: string, right: string): string {
  checkTextLength(left.length + right.length);
  const first = right.charCodeAt(0);
  return first >= 0xdc80 && first <= 0xdcbf ? mend(left + right) : left + right;
}

/** Code points; each stray is one. */
export function runes(text: string): string[] {
  spendSteps(text.length / 4);
  return Array.from(text);
}

export const runeCount = (text: string): number => text.replace(/[\u{10000}-\u{10ffff}]/gu, '.').length;

/** The text as it leaves the language: each stray becomes U+FFFD. */
export const toValidText = (text: string): string =>
  LONE_SURROGATE.test(text) ? text.replace(LONE_SURROGATES, '\ufffd') : text;

/** Orders by UTF-8 bytes, which UTF-16 does too until a surrogate is involved. */
export function compareStrings(left: string, right: string): number {
  if (left === right) return 0;
  const surrogate = /[\ud800-\udfff]/;
  if (surrogate.test(left) || surrogate.test(right)) return Buffer.compare(toBytes(left), toBytes(right));
  return left < right ? -1 : 1;
}

// Go maps one code point to one. Where JavaScript would give several, Unicode's simple mapping is mostly "no change".
function upperRune(rune: string): string {
  const upper = rune.toUpperCase();
  if (runes(upper).length === 1) return upper;
  const code = rune.charCodeAt(0);
  if (code >= 0x1f80 && code <= 0x1faf) return String.fromCharCode(code | 8);
  return 'ᾳῃῳ'.includes(rune) ? String.fromCharCode(code + 9) : rune;
}

const lowerRune = (rune: string): string => (rune === 'İ' ? 'i' : rune.toLowerCase());

export const toUpper = (text: string): string =>
  NOT_ASCII.test(text) ? runes(toValidText(text)).map(upperRune).join('') : text.toUpperCase();

export const toLower = (text: string): string =>
  NOT_ASCII.test(text) ? runes(toValidText(text)).map(lowerRune).join('') : text.toLowerCase();

/** Go's white space: U+0085 is, U+FEFF is not. */
export const isSpace = (rune: string): boolean => SPACE.test(rune);

export function trimSpace(text: string): string {
  let start = 0;
  let end = text.length;
  while (start < end && isSpace(text.charAt(start))) start++;
  while (end > start && isSpace(text.charAt(end - 1))) end--;
  return text.slice(start, end);
}

/** Strips from both ends every code point that is in `cutset`. */
export function trimChars(text: string, cutset: string): string {
  const cut = new Set(runes(cutset));
  const all = runes(text);
  const stays = (rune: string) => !cut.has(rune);
  return all.slice(all.findIndex(stays), all.findLastIndex(stays) + 1).join('');
}

/** Into at most `count` parts, the last holding the rest; a negative count is no limit. */
export function split(text: string, separator: string, count = -1): string[] {
  if (count === 0) return [];
  const parts = separator === '' ? runes(text) : text.split(separator);
  spendSteps(parts.length / 4);
  if (count < 0 || parts.length <= count) return parts;
  return [...parts.slice(0, count - 1), parts.slice(count - 1).join(separator)];
}

/** Replaces the first `count` occurrences, or all. The empty string occurs around every code point. */
export function replace(text: string, old: string, replacement: string, count = -1): string {
  const parts = old === '' ? ['', ...runes(text), ''] : text.split(old);
  const replaced = count < 0 ? parts.length - 1 : Math.min(count, parts.length - 1);
  checkTextLength(text.length + replaced * (replacement.length - old.length));
  const head = parts.slice(0, replaced + 1).join(replacement);
  return mend([head, ...parts.slice(replaced + 1)].join(old));
}

export function repeat(text: string, count: bigint): string {
  if (count < 0n) throw new ValueError(`cannot repeat ${count} times`);
  checkTextLength(BigInt(text.length) * count);
  return text === '' ? '' : mend(text.repeat(Number(count)));
}

const NEEDS_ESCAPE = /["\\]|[^\p{L}\p{M}\p{N}\p{P}\p{S} ]/gu;
const SHORT_ESCAPES = new Map(runes('\x07\b\f\n\r\t\v"\\').map((rune, index) => [rune, 'abfnrtv"\\'.charAt(index)]));

/** Go's `%q`. */
export function quote(text: string): string {
  const escaped = text.replace(NEEDS_ESCAPE, (rune) => {
    const short = SHORT_ESCAPES.get(rune);
    if (short !== undefined) return `\\${short}`;
    const code = rune.codePointAt(0) ?? 0;
    if (code < 0x80 || STRAY.test(rune)) return `\\x${(code & 0xff).toString(16).padStart(2, '0')}`;
    return code < 0x10000 ? `\\u${code.toString(16).padStart(4, '0')}` : `\\U${code.toString(16).padStart(8, '0')}`;
  });
  return `"${escaped}"`;
}

/** A user's value, quoted and cut short for a message. */
export const excerpt = (text: string): string => (text.length > 60 ? `${quote(text.slice(0, 60))}…` : quote(text));

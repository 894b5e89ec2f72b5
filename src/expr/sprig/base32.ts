// Base32 as in RFC 4648, with padding.
import { ValueError } from '../errors.ts';
import { fromBytes, toBytes } from '../go/strings.ts';
import { checkTextLength } from '../limits.ts';

const ALPHABET = Buffer.from('ABCDEFGHIJKLMNOPQRSTUVWXYZ234567');

/** Reads groups of `from` bits as groups of `to` bits, dropping an unfinished last one. */
function regroup(groups: Uint8Array, from: number, to: number): Uint8Array {
  const result = new Uint8Array(Math.floor((groups.length * from) / to));
  let [pending, bits, index] = [0, 0, 0];
  for (const group of groups) {
    pending = (pending << from) | group;
    for (bits += from; bits >= to; bits -= to) result[index++] = (pending >> (bits - to)) & ((1 << to) - 1);
  }
  return result;
}

export function encodeBase32(text: string): string {
  const bytes = toBytes(text);
  const paddedLength = Math.ceil(bytes.length / 5) * 8;
  checkTextLength(paddedLength);
  const digits = regroup(Buffer.concat([bytes, Buffer.of(0)]), 8, 5).subarray(0, Math.ceil((bytes.length * 8) / 5));
  return fromBytes(digits.map((digit) => ALPHABET[digit] ?? 0)).padEnd(paddedLength, '=');
}

export function decodeBase32(encoded: string): string {
  const text = toBytes(encoded.replace(/[\r\n]/g, '')).toString('latin1');
  const end = text.search(/[^A-Z2-7]|$/);
  const fault = faultOffset(text, end);
  if (fault !== undefined) throw new ValueError(`illegal base32 data at input byte ${fault}`);
  const digits = Buffer.from(text.slice(0, end)).map((letter) => ALPHABET.indexOf(letter));
  return fromBytes(regroup(digits, 5, 8));
}

/** Where Go would report that what follows the digits is not their padding. */
function faultOffset(text: string, end: number): number | undefined {
  const inLastGroup = end % 8;
  const tail = text.slice(end);
  if (tail === '') return inLastGroup === 0 ? undefined : end - inLastGroup;
  if (!tail.startsWith('=') || inLastGroup < 2 || tail.length > 8) return end;
  if (inLastGroup + tail.length < 8) return text.length;
  const padding = tail.search(/[^=]|$/);
  if (inLastGroup + padding < 8) return end + padding - 1;
  return inLastGroup === 3 || inLastGroup === 6 ? end : undefined;
}

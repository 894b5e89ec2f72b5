import { orElse } from '../errors.ts';
import { defineFunction } from '../function.ts';
import { decodeBase64, encodeBase64 } from '../go/base64.ts';
import { toBytes } from '../go/strings.ts';
import { decodeBase32, encodeBase32 } from './base32.ts';
import { nodeCrypto } from './node-modules.ts';

const orItsError = (decode: (text: string) => string) => (text: string) =>
  orElse(
    () => decode(text),
    (error) => error.message,
  );

const digest = (algorithm: string) => (text: string) =>
  nodeCrypto().createHash(algorithm).update(toBytes(text)).digest('hex');

function adler32(text: string): string {
  let [low, high] = [1, 0];
  for (const byte of toBytes(text)) {
    low = (low + byte) % 65521;
    high = (high + low) % 65521;
  }
  return String(high * 65536 + low);
}

export const encodingFunctions = [
  defineFunction({
    name: 'b64enc',
    params: ['text: string'],
    returns: 'string',
    summary: 'Encodes as base64.',
    example: ["sprig.b64enc('ci:token')", 'Y2k6dG9rZW4='],
    run: encodeBase64,
  }),
  defineFunction({
    name: 'b64dec',
    params: ['base64: string'],
    returns: 'string',
    summary: 'Decodes base64. Bad input gives an error message as the value; `fromBase64` fails instead.',
    example: ["sprig.b64dec('Y2k6dG9rZW4=')", 'ci:token'],
    run: orItsError(decodeBase64),
  }),
  defineFunction({
    name: 'b32enc',
    params: ['text: string'],
    returns: 'string',
    summary: 'Encodes as base32.',
    example: ["sprig.b32enc('ci')", 'MNUQ===='],
    run: encodeBase32,
  }),
  defineFunction({
    name: 'b32dec',
    params: ['base32: string'],
    returns: 'string',
    summary: 'Decodes base32. Bad input gives an error message as the value.',
    example: ["sprig.b32dec('MNUQ====')", 'ci'],
    run: orItsError(decodeBase32),
  }),
  defineFunction({
    name: 'sha1sum',
    params: ['text: string'],
    returns: 'string',
    summary: 'The SHA-1 digest, in hex.',
    example: ["sprig.sha1sum('abc')[:12]", 'a9993e364706'],
    run: digest('sha1'),
  }),
  defineFunction({
    name: 'sha256sum',
    params: ['text: string'],
    returns: 'string',
    summary: 'The SHA-256 digest, in hex.',
    example: ["sprig.sha256sum('abc')[:12]", 'ba7816bf8f01'],
    run: digest('sha256'),
  }),
  defineFunction({
    name: 'sha512sum',
    params: ['text: string'],
    returns: 'string',
    summary: 'The SHA-512 digest, in hex.',
    example: ["sprig.sha512sum('abc')[:12]", 'ddaf35a19361'],
    run: digest('sha512'),
  }),
  defineFunction({
    name: 'adler32sum',
    params: ['text: string'],
    returns: 'string',
    summary: 'The Adler-32 checksum, in decimal.',
    example: ["sprig.adler32sum('abc')", '38600999'],
    run: adler32,
  }),
];

import { ValueError } from '../errors.ts';
import { defineBuiltin } from '../function.ts';
import { joinWithinLimits } from '../go/format.ts';
import { byteLength, mend, repeat, replace, split, toLower, toUpper, trimChars, trimSpace } from '../go/strings.ts';
import { spendItems } from '../limits.ts';
import { wholeNumberOf } from '../run/arithmetic.ts';
import { typeNameOf, typedList, type Value } from '../value.ts';

const limitOf = (count: Value | undefined) => Number(wholeNumberOf(count ?? -1n, 'the count'));

const byteOffset = (text: string, index: number) => BigInt(index < 0 ? -1 : byteLength(text.slice(0, index)));

function stringItem(item: Value): string {
  if (typeof item === 'string') return item;
  throw new ValueError(`every item must be a string, not ${typeNameOf(item)}`, 'convert them: map(list, string(#))');
}

export const stringFunctions = [
  defineBuiltin({
    name: 'trim',
    params: ['text: string', 'characters?: string'],
    returns: 'string',
    summary: 'Strips white space, or any of the given characters, from both ends.',
    example: ["trim('--keel-', '-')", 'keel'],
    run: (text, characters) => (characters === undefined ? trimSpace(text) : trimChars(text, characters)),
  }),
  defineBuiltin({
    name: 'trimPrefix',
    params: ['text: string', 'prefix?: string'],
    returns: 'string',
    summary: 'Removes the prefix (one space by default) if the text starts with it.',
    example: ["trimPrefix('v1.4', 'v')", '1.4'],
    run: (text, prefix = ' ') => (text.startsWith(prefix) ? text.slice(prefix.length) : text),
  }),
  defineBuiltin({
    name: 'trimSuffix',
    params: ['text: string', 'suffix?: string'],
    returns: 'string',
    summary: 'Removes the suffix (one space by default) if the text ends with it.',
    example: ["trimSuffix('log.txt', '.txt')", 'log'],
    run: (text, suffix = ' ') => (text.endsWith(suffix) ? text.slice(0, text.length - suffix.length) : text),
  }),
  defineBuiltin({
    name: 'upper',
    params: ['text: string'],
    returns: 'string',
    summary: 'The text in upper case.',
    example: ["upper('keel')", 'KEEL'],
    run: toUpper,
  }),
  defineBuiltin({
    name: 'lower',
    params: ['text: string'],
    returns: 'string',
    summary: 'The text in lower case.',
    example: ["lower('KEEL')", 'keel'],
    run: toLower,
  }),
  defineBuiltin({
    name: 'split',
    params: ['text: string', 'separator: string', 'count?: number'],
    returns: 'string[]',
    summary: 'Cuts the text at each separator, into at most `count` parts.',
    example: ["split('k=v=w', '=', 2)", '["k","v=w"]'],
    run: (text, separator, count) => typedList('string', split(text, separator, limitOf(count))),
  }),
  defineBuiltin({
    name: 'splitAfter',
    params: ['text: string', 'separator: string', 'count?: number'],
    returns: 'string[]',
    summary: 'Like `split`, but each part keeps the separator that ends it.',
    example: ["splitAfter('usr/bin', '/')", '["usr/","bin"]'],
    run: (text, separator, count) =>
      typedList(
        'string',
        split(text, separator, limitOf(count)).map((part, index, all) =>
          index < all.length - 1 ? part + separator : part,
        ),
      ),
  }),
  defineBuiltin({
    name: 'replace',
    params: ['text: string', 'old: string', 'new: string', 'count?: number'],
    returns: 'string',
    summary: 'Replaces every occurrence, or the first `count`.',
    example: ["replace('fix/a/b', '/', '-')", 'fix-a-b'],
    run: (text, old, replacement, count) => replace(text, old, replacement, limitOf(count)),
  }),
  defineBuiltin({
    name: 'repeat',
    params: ['text: string', 'count: number'],
    returns: 'string',
    summary: 'The text `count` times over.',
    example: ["repeat('=', 4)", '===='],
    run(text, count) {
      const times = wholeNumberOf(count, 'the count');
      spendItems(BigInt(Math.max(byteLength(text), 1)) * times);
      return repeat(text, times);
    },
  }),
  defineBuiltin({
    name: 'join',
    params: ['strings: list', 'separator?: string'],
    returns: 'string',
    summary: 'Joins a list of strings.',
    example: ["join(['fore', 'aft'], ' & ')", 'fore & aft'],
    run: (strings, separator = '') => mend(joinWithinLimits(strings, separator, stringItem)),
  }),
  defineBuiltin({
    name: 'indexOf',
    params: ['text: string', 'part: string'],
    returns: 'int',
    summary: 'The byte offset of the first occurrence, or -1.',
    example: ["indexOf('a.b.c', '.')", '1'],
    run: (text, part) => byteOffset(text, text.indexOf(part)),
  }),
  defineBuiltin({
    name: 'lastIndexOf',
    params: ['text: string', 'part: string'],
    returns: 'int',
    summary: 'The byte offset of the last occurrence, or -1.',
    example: ["lastIndexOf('a.b.c', '.')", '3'],
    run: (text, part) => byteOffset(text, text.lastIndexOf(part)),
  }),
  defineBuiltin({
    name: 'hasPrefix',
    params: ['text: string', 'prefix: string'],
    returns: 'bool',
    summary: 'Whether the text starts with the prefix.',
    example: ["hasPrefix('refs/tags/v1', 'refs/tags/')", 'true'],
    run: (text, prefix) => text.startsWith(prefix),
  }),
  defineBuiltin({
    name: 'hasSuffix',
    params: ['text: string', 'suffix: string'],
    returns: 'bool',
    summary: 'Whether the text ends with the suffix.',
    example: ["hasSuffix('log.txt', '.csv')", 'false'],
    run: (text, suffix) => text.endsWith(suffix),
  }),
];

import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  asShellWord,
  clipped,
  didYouMean,
  formatNanos,
  parseNanos,
  printable,
  printableJson,
  unwrapped,
} from './index.ts';

test.each([
  ['numbr', ['number', 'word'], 'did you mean "number"?'],
  ['tset', ['test', 'best'], 'did you mean "test"?'],
  ['x', ['b', 'a'], 'choose from "a", "b"'],
  ['x', [], undefined],
])('the hint for %s', (name, candidates, hint) => {
  expect(didYouMean(name, candidates)).toBe(hint);
});

test('a shell reads each word back as it was', () => {
  const words = ['plain', '', 'a b', "it's", '$(true)', '`true`', '\\', '*', 'a\nb', '~', '#', "''"];
  const printed = execFileSync('sh', ['-c', `printf '%s\\0' ${words.map(asShellWord).join(' ')}`]);
  expect(String(printed).split('\0').slice(0, -1)).toEqual(words);
});

test('a duration is read back as it was written', () => {
  const anyDuration = fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n);
  fc.assert(fc.property(anyDuration, (nanos) => parseNanos(formatNanos(nanos)) === nanos));
});

test.each([
  ['', undefined],
  ['5', ''],
  ['1h2d', 'd'],
])('%j is no duration', (text, unit) => {
  expect(parseNanos(text)).toEqual({ unit });
});

test('what acts on a terminal is replaced in a line, and escaped in JSON', () => {
  const text = 'a\t\x1b\x9b\n\u202eש\u200f';
  expect(printable(text)).toBe('a\t����ש\u200f');
  expect(printableJson(JSON.stringify(text))).toBe('"a\\t\\u001b\\u009b\\n\\u202eש\u200f"');
});

test('a line is unwrapped, and clipped between characters', () => {
  expect(unwrapped('a  b \n\n c')).toBe('a  b c');
  expect([4, 3].map((width) => clipped('a🚢b', width))).toEqual(['a🚢b', 'a…']);
});

import { expect, test } from 'vitest';
import { parseDepends } from './depends.ts';

const RESULTS = new Set(['build.Succeeded', 'unit-test.Failed', 'db.Daemoned', 'docs.Skipped', 'not.Succeeded']);

test.each([
  ['build && db && docs', true],
  ['unit-test', false],
  ['db.Succeeded', false],
  ['build || unit-test && unit-test', true],
  ['(build || unit-test) && unit-test', false],
  ['!unit-test && !!build', true],
  ['!(unit-test.Failed || build)', false],
  ['not\n&&build', true],
])('%s', (source, expected) => {
  expect(parseDepends(source).evaluate((task, result) => RESULTS.has(`${task}.${result}`))).toBe(expected);
});

test('terms say where each task is named', () => {
  expect(parseDepends('a || b-2.AllFailed').terms).toEqual([
    { task: 'a', result: undefined, start: 0, end: 1 },
    { task: 'b-2', result: 'AllFailed', start: 5, end: 18 },
  ]);
});

test('a long condition needs no stack', () => {
  const source = Array.from({ length: 100_000 }, (_, index) => `t${index}`).join(' && ');
  expect(parseDepends(source).evaluate(() => true)).toBe(true);
});

test.each([
  ['a.Suceeded', { start: 2, hint: 'did you mean Succeeded?' }],
  ['a.Done', { hint: expect.stringContaining('AnySucceeded') }],
  ['a and b', { start: 2, hint: 'write &&' }],
  ['a | b', { hint: 'write ||' }],
  ['not a', { hint: 'write !' }],
  ['(a', { start: 2, message: expect.stringContaining('the text ends') }],
  ['2nd', { message: expect.stringContaining('starts with a digit') }],
  ['('.repeat(300), { message: expect.stringContaining('nested') }],
])('refuses %s', (source, expected) => {
  expect(() => parseDepends(source)).toThrow(expect.objectContaining(expected));
});

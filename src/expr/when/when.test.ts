import { expect, test } from 'vitest';
import { checkWhen, evaluateWhen } from './index.ts';

test.each([
  ['', true],
  ['port == "port"', true],
  ["'false' == false", false],
  ["'2' == 2", false],
  ['2.50 == 02.5', true],
  ['[fore-aft] == fore\\-aft', true],
  ['9 < 10 && "9" > "10"', true],
  ['20 - 5 - 3 == 12 && 2 ** 2 ** 3 == 64', true],
  ['-2 ** 2 == 4', true],
  ['5 ^ 1 == 4 && 1 << 4 | 1 == 17 && ~0 + 1 == 0', true],
  ['v + 2000000 == "v2e+06"', true],
  ['aft IN (fore, aft) && !(3 in (1, 2))', true],
  ["v10 =~ '^v\\\\d+$' && v10 !~ x", true],
  ["'2030-01-02' == '2030-01-02 00:00'", true],
  ['(1 > 2 ? a : b) == b', true],
  ['true || 7', true],
  [`a == b${' || a == b'.repeat(50_000)}`, false],
])('condition %#', async (text, expected) => {
  expect(await evaluateWhen(text)).toBe(expected);
});

test.each([
  ['fore-aft == x', '-', 'put text in quotes'],
  ['two words == x', 'words', 'put text in quotes'],
  ['v2.1 == x', 'v2.1', 'put text in quotes'],
  [' == x', '==', 'put text in quotes'],
  ['a == a or b == b', 'or', 'write ||'],
  ['a = a', '=', 'compare with =='],
  ['1<-1', '<-', 'put a space between operators: < -'],
  [`"o'clock" == x`, '"', 'either quote ends a string'],
  ['a in (a)', 'in', 'two or more'],
  ["'3' > 2", '>', 'two numbers'],
  ['1 < 2 < 3', '<', 'do not chain'],
  ['len(a) > 1', '(', 'no functions'],
  ["false && a =~ '(?=a)'", "'(?=a)'", 'lookaround'],
  ['True', 'True', 'compare it'],
])('refuses %s', async (text, at, hint) => {
  const problems = await checkWhen(text);
  expect(problems.map((problem) => [text.slice(problem.start, problem.end), problem.hint])).toEqual([
    [at, expect.stringContaining(hint)],
  ]);
});

test('refuses deep nesting', async () => {
  await expect(evaluateWhen('('.repeat(10_000))).rejects.toThrow('nested more than 250');
});

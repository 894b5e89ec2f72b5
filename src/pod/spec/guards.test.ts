import { expect, test } from 'vitest';
import { celProblem, escapeForCel, guardsHold, type PlainGuard } from './guards.ts';

test.each<[PlainGuard[], boolean]>([
  [[], true],
  [[{ input: 'a', operator: 'in', values: ['b', 'a'] }], true],
  [[{ input: 'a', operator: 'notin', values: ['b', 'a'] }], false],
  [[{ input: '', operator: 'notin', values: [] }], true],
  [[{ cel: "'release/v1'.matches('^release/.*[[:digit:]]$')" }], true],
  [[{ cel: "matches('main', '^m') && !matches('main', '^a')" }], true],
  [[{ cel: "int('3') > 4" }, { cel: 'true' }], false],
])('%j gives %s', async (guards, holds) => {
  expect(await guardsHold(guards)).toBe(holds);
});

test.each([
  ["'yes'", /is not true or false/],
  ["int('x') > 1", /failed/],
  ["main == 'main'", /"main" is not defined/],
  ["'a' ==", /failed/],
])('%s is an error, even after a false guard', async (cel, message) => {
  await expect(guardsHold([{ cel: 'false' }, { cel }])).rejects.toThrow(message);
});

test.each(["int('$(params.n)') > 1", "['a'].exists(x, x == 'a')", "type('a') == string", "{'a': 1}.a == 1"])(
  '%s passes the check',
  async (cel) => {
    expect(await celProblem(cel)).toBeUndefined();
  },
);

test.each(["$(params.a) == 'a'", "true || a.b == 'a'", "['a'].exists(x, y == x)", '{a: 1}.size() == 1', "'a' =="])(
  '%s fails the check',
  async (cel) => {
    expect(await celProblem(cel)).toEqual(expect.any(String));
  },
);

test.each([
  ["'$(params.k)' == 4", `"==" can't take string and int`],
  ["'a' != true", `"!=" can't take string and bool`],
  ["'a' > 3", `">" can't take string and int`],
  ["'a' in [1, 2]", `"in" can't take string and list of int`],
  ["'a' && true", `"&&" can't take string and bool`],
  ["['a'].exists(x, x == 1)", `"==" can't take string and int`],
  ["'a'.contains(1)", `"contains" can't take string and int`],
  ["'main'.startswith('m')", 'did you mean "startsWith"?'],
])('%s has a wrong type or function', async (cel, told) => {
  expect(await celProblem(cel)).toContain(told);
});

test.each([
  "'a' in ['a', 1] && dyn('a') != 1 && 'a' in {'a': 1}",
  "[1, 2].map(x, x * 2).filter(x, x > 2)[0] == 4 && [1].exists_one(x, x == 1) && ['a'].all(x, size(x) == 1)",
  "(true ? 'a' : 'b') + 'c' == 'ac' && has({'a': 1}.a) && -1 < 0 && ([1] + [2]).size() == 2",
  "timestamp('2020-01-01T00:00:00Z') + duration('1h') > timestamp('2020-01-01T00:00:00Z')",
])('%s is sound and holds', async (cel) => {
  expect(await guardsHold([{ cel }])).toBe(true);
});

test('a string can be megabytes, and a message shows only its ends', async () => {
  const unit = `a'"\\\n\u0001é//`;
  const text = escapeForCel(unit.repeat(200_000));
  const cel = `r'\\' != '' && '${text}'.endsWith("${escapeForCel(unit)}") && size("${text}") == ${unit.length * 200_000}`;
  expect(await guardsHold([{ cel }])).toBe(true);
  await expect(guardsHold([{ cel: `int('${text}') > 1` }])).rejects.toThrow(/^[^]{100,700}$/);
  expect(await celProblem(`${'1 + '.repeat(30_000)}1`)).toContain('longer than 100000');
});

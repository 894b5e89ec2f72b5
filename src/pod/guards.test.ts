import { expect, test } from 'vitest';
import { celProblem, guardsHold, type PlainGuard } from './guards.ts';

test.each<[PlainGuard[], boolean]>([
  [[], true],
  [[{ input: 'a', operator: 'in', values: ['b', 'a'] }], true],
  [[{ input: 'a', operator: 'notin', values: ['b', 'a'] }], false],
  [[{ input: '', operator: 'notin', values: [] }], true],
  [[{ cel: "'release/v1'.matches('^release/.*[[:digit:]]$')" }], true],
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

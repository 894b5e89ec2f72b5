import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { builtinFamilies } from './builtins/index.ts';
import { parseDepends } from './depends.ts';
import { ExpressionError } from './errors.ts';
import { compile, flatVariables } from './index.ts';
import { checkWhen } from './when/index.ts';

const variables = flatVariables({ 'a.b': '1', item: 'x' });
const text = (source) => compile(source).text(variables);

describe('limits', () => {
  test.each([
    ['length', `'${'x'.repeat(1_000_000)}'`, 'longer than 1,000,000 characters'],
    ['parts', `[${'1,'.repeat(10_001)}]`, 'more than 10,000 parts'],
    ['shared parts', `${'('.repeat(60)}true${' ?: false)'.repeat(60)}`, 'more than 10,000 parts'],
    ['parentheses', `${'('.repeat(5000)}1`, 'nested more than 250'],
    ['signs', `${'-'.repeat(5000)}1`, 'nested more than 250'],
    ['powers', `${'1 ** '.repeat(4000)}1`, 'nested more than 250'],
    ['lets', 'let a = '.repeat(4000), 'nested more than 250'],
    ['a chain', `1${' + 1'.repeat(2000)}`, 'more than 1,000 operations'],
    ['a range', '1..9000000000000', 'memory budget'],
    ['repeat', "repeat('ab', 600000)", 'memory budget'],
    ['doubling text', "reduce(1..99, #acc + #acc, 'x')", 'memory budget'],
    ['doubling lists', 'reduce(1..99, concat(#acc, #acc), [1])', 'memory budget'],
    ['printing a shared list', 'reduce(1..99, [#acc, #acc], [1])', 'budget exceeded'],
    ['nested loops', 'let r = 1..5000; all(r, all(r, all(r, true)))', 'work budget'],
    ['deep data', 'reduce(1..5000, [#acc], 1)', 'nested more than 500'],
    ['deep JSON', "fromJSON(repeat('[', 90000) + repeat(']', 90000))", 'nested more than 500'],
    [
      'deep data in a long chain',
      `toJson(reduce(1..490, ({a: #acc}), 1))${' | trim()'.repeat(990)} | int()`,
      /nested too deeply|is not an int/,
    ],
    ['a map that holds itself', "let m = {}; sprig.set(m, 'm', m)", 'holds itself'],
  ])('%s', (_, source, message) => expect(() => text(source)).toThrow(message));

  test.each([
    [`${'map([1], '.repeat(120)}1${')'.repeat(120)} | flatten()`, '[1]'],
    [`${'trim('.repeat(245)}item${')'.repeat(245)}`, 'x'],
    [`item${' | trim()'.repeat(990)}`, 'x'],
    [`[1]${' | map(#)'.repeat(990)}`, '[1]'],
    [`1${' + 1'.repeat(990)}`, '991'],
    [`len('${'x'.repeat(990_000)}')`, '990000'],
    ['len(uniq(map(1..100000, [# % 50000])))', '50000'],
    ["repeat('a', 50000) + '!' matches '^(a+)+$'", 'false'],
  ])('what is just inside them works (%#)', (source, expected) => {
    expect(compile(source).check()).toEqual([]);
    expect(text(source)).toBe(expected);
  });
});

function expectOnlyDiagnostics(source, action) {
  try {
    action();
  } catch (error) {
    if (!(error instanceof ExpressionError)) throw error;
    expectPlaced(source, error);
  }
}

function expectPlaced(source, { start, end, message }) {
  expect(0 <= start && start <= end && end <= source.length, `${message} at ${start}..${end}`).toBe(true);
}

function exercise(source) {
  for (const problem of compile(source).check({ stringVariables: true })) expectPlaced(source, problem);
  expectOnlyDiagnostics(source, () => text(source));
  expectOnlyDiagnostics(source, () => compile(source).data(variables));
}

const FRAGMENTS =
  `( ) [ ] { } , : ; ? ?. ?? . .. + - * ** / % ! | && || == < = =~ :: # #acc ' " \` \\ // /* not in let if else
  0 1 .5 0x 1e nil true 'a' b'a' a b item a.b $env sprig sprig.trunc map( len( Failed é 🚢`.split(/\s+/);
const randomText = fc.oneof(
  fc.string({ unit: 'binary' }),
  fc.array(fc.constantFrom(...FRAGMENTS, ' ', ' ', '\n'), { maxLength: 10 }).map((parts) => parts.join('')),
);

test('random text gives only diagnostics, in all three languages', async () => {
  const property = fc.asyncProperty(randomText, async (source) => {
    exercise(source);
    expectOnlyDiagnostics(source, () => parseDepends(source));
    for (const problem of await checkWhen(source)) expectPlaced(source, problem);
  });
  await fc.assert(property, { numRuns: 5000 });
});

test('any builtin or operator, given any values, gives a value or a diagnostic', () => {
  const values = `nil true 0 -1 9223372036854775807 0.5 1e300 (0/0) '' 'é1' '2006' b'a' [] [1,'a',nil] [[1,2]] {a:1} a
    groupBy([1],#) date('2030-01-02') duration('1h') timezone('UTC') asInt sprig.add(1) now().Month()`.split(/\s+/);
  // Taking a value out of a map hides its type from the checker.
  const value = fc.constantFrom(...values).map((source) => `{v: ${source}}.v`);
  const names = builtinFamilies.flatMap(({ functions }) => functions.map(({ name }) => name));
  const methods = ['Add', 'AddDate', 'Round', 'In', 'Format', 'Sub'].map((name) => `{v: now()}.v.${name}`);
  const call = fc
    .tuple(fc.constantFrom(...names, ...methods), fc.array(value, { maxLength: 3 }))
    .map(([name, args]) => `${name}(${args.map((arg) => `(${arg})`).join()})`);
  const operator = fc.constantFrom(...'+ - * / % ** .. == < in matches && ??'.split(' '));
  const operation = fc.tuple(value, operator, value).map((parts) => parts.join(' '));
  const index = fc.tuple(value, value, fc.constantFrom(']', ':]')).map(([a, b, close]) => `${a}[${b}${close}`);
  fc.assert(fc.property(fc.oneof(call, call, operation, index), exercise), { numRuns: 5000 });
});

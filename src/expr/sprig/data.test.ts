// The expected values in the tables are what sprig 3.3.0 gives under expr 1.17.8, unless a title says otherwise.
import { describe, expect, test } from 'vitest';
import { compile, flatVariables } from '../index.ts';

const run = (source, variables = {}) => compile(source).text(flatVariables(variables));

describe('loose conversions', () => {
  test.each([
    [
      "(map(['-.5', '1e3', ' 1', '0b11', '-0x10', '9223372036854775808', nil, duration('1µs')], sprig.int(#)))",
      '[0,0,0,3,-16,0,0,1000]',
    ],
    ["(map(['.5', '0x1p2', '1e999', '1,5', true], sprig.float64(#)))", '[0.5,4,0,0,1]'],
    ["sprig.atoi('-99999999999999999999')", '-9223372036854775808'],
    ['sprig.toDecimal(-17)', '-15'],
    ["sprig.toDecimal('0o17')", '0'],
    [
      "sprig.toJson(map([0, 0.0, sprig.add(), duration('0s'), '0', [nil], date('0001-01-01')], sprig.empty(#)))",
      '[true,true,true,true,false,false,false]',
    ],
    [
      "(map([sprig.add(), duration('1s'), now(), sprig.semver('1'), sprig.trim, 1..2], sprig.kindOf(#)))",
      '["int64","int64","struct","ptr","func","slice"]',
    ],
    ['sprig.typeOf(sprig.slice(sprig.until(3), 1))', '[]int'],
  ])('%s', (source, text) => expect(run(source)).toBe(text));
});

describe('arithmetic', () => {
  test.each([
    ['sprig.add(9223372036854775807, 1)', '-9223372036854775808'],
    ['sprig.div(-9223372036854775807 - 1, -1)', '-9223372036854775808'],
    ['sprig.mod(7, -4)', '3'],
    ['sprig.addf(1e21, 1e-7, -1e21)', '1e-7'],
    ['sprig.divf(-2, 3)', '-0.6666666666666667'],
    ['sprig.divf(1, 2e16)', '1e-16'],
    ['sprig.divf(1, 3e16)', '0'],
    ['sprig.mulf(-0.1, 0)', '0'],
    ['sprig.round(1.005, 2)', '1'],
    ['sprig.round(-1.21, 1)', '-1.3'],
    ['sprig.round(987654, -5)', '999999.9999999999'],
    ['sprig.seq(3, 1)', '3 2 1'],
    ['sprig.seq(9, -4, 1)', '9 5 1'],
    ['sprig.seq(1, -1, 1)', ''],
    ['sprig.seq(1, 2, 3, 4)', ''],
    ['sprig.untilStep(0, 9, 3)', '[0,3,6]'],
    ['sprig.untilStep(0, 9, -3)', '[]'],
  ])('%s', (source, text) => expect(run(source)).toBe(text));
});

describe('lists and maps', () => {
  test.each([
    ["sprig.uniq([{a: 1}, {a: 1.0}, {a: 1}, '1', 1, nil, nil])", '[{"a":1},{"a":1},"1",1,null]'],
    ['sprig.has(sprig.add(1), [1])', 'false'],
    ['sprig.chunk(3, [])', '[]'],
    ["sprig.slice([], 5) ?? 'nil'", 'nil'],
    ["sprig.get({a: nil}, 'a') ?? 'nil'", 'nil'],
    ["sprig.dict('a', nil, '__proto__', 1)", '{"__proto__":1,"a":null}'],
    ["sprig.pluck('a', {a: nil}, nil)", '[null]'],
    ["sprig.pick({a: nil, b: 1}, 'a', 'constructor')", '{"a":null}'],
    ['sprig.merge({a: nil, b: [], c: {x: 0} }, {a: 1, b: [2], c: {x: 3}, d: nil})', '{"a":1,"b":[2],"c":{"x":3}}'],
    ['sprig.merge({a: {} }, {a: {x: nil} })', '{"a":{"x":null}}'],
    [
      'sprig.mergeOverwrite({a: 1, b: {x: 1}, c: 1, d: [1]}, {a: nil, b: 2, c: {y: 1}, d: []})',
      '{"a":null,"b":2,"c":{"y":1},"d":[]}',
    ],
    ["let m = {a: 1}; sprig.unset(m, 'a'); m", '{}'],
    ["let m = {a: [{b: 1}]}; sprig.set(sprig.deepCopy(m).a[0], 'b', 2); m", '{"a":[{"b":1}]}'],
    ["sprig.fromJson('{') ?? 'nil'", 'nil'],
  ])('%s', (source, text) => expect(run(source)).toBe(text));
});

describe('dates', () => {
  test.each([
    ["sprig.dateInZone('2006-01-02 15:04 MST', sprig.add(1900000000), 'America/New_York')", '2030-03-17 13:46 EDT'],
    ["sprig.dateModify('soon', date('2030-11-05'))", '2030-11-05T00:00:00Z'],
    ["sprig.duration('-3600')", '-1h0m0s'],
    ["sprig.durationRound('-25h')", '1d'],
    ["sprig.durationRound('24h')", '24h'],
    ['sprig.durationRound(sprig.mul(90, 1000000000))', '1m'],
    ["sprig.ago(date('0001-01-01'))", '2562047h47m16.854775807s'],
  ])('%s', (source, text) => expect(run(source)).toBe(text));
});

test('too many seconds wrap around, by the rules of 64-bit arithmetic', () => {
  expect(run("sprig.duration('9223372037')")).toBe('-2562047h47m16.709551616s');
});

describe('refusals', () => {
  test.each([
    ["sprig.div(1, '0.5')", 'division by zero'],
    ["sprig.divf(1, 'x')", 'division by zero'],
    ['sprig.addf(1 / 0)', '+Inf is not a decimal number'],
    ["sprig.first('[1]')", 'needs a list, not string'],
    ['sprig.slice([1, 2], 2, 1)', 'out of range for a list of 2'],
    ['sprig.chunk(0, [1])', 'at least 1'],
    ["sprig.dig('a', 'b', 0, {a: 'x'})", 'cannot look up "b" in string'],
    ['sprig.dig(1, 0, {})', 'a key must be of type string'],
    ['sprig.mustToJson(1 / 0)', 'mustToJson'],
    ["sprig.mustToDate('2006', 'x')", 'mustToDate'],
    ['sprig.randInt(3, 3)', 'greater than'],
    ['sprig.randBytes(-1)', 'cannot make -1 bytes'],
    ["sprig.fail('no replicas')", 'no replicas'],
  ])('%s', (source, message) => expect(() => run(source)).toThrow(message));
});

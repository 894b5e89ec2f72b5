import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ValueError } from '../errors.ts';
import { compile, flatVariables } from '../index.ts';
import { resetBudget } from '../limits.ts';
import { Dict } from '../value.ts';
import { sprigFunctions } from './index.ts';

const run = (source) => compile(source).text(flatVariables({}));

test('has the 209 functions that Argo offers, which leave out the environment', () => {
  const names = sprigFunctions.map(({ name }) => name);
  expect([names.length, new Set(names).size]).toEqual([209, 209]);
  expect(names.filter((name) => name.endsWith('env'))).toEqual([]);
});

test('getHostByName is refused with a reason', () => {
  expect(() => run("sprig.getHostByName('localhost')")).toThrow('does not reach the network');
  expect(compile('sprig.getHostByName(inputs.parameters.host)').check()).toMatchObject([
    { severity: 'error', message: expect.stringContaining('does not reach the network') },
  ]);
});

test.each([
  "sprig.repeat(1000000000, 'ab')",
  "sprig.indent(1000000, repeat('\\n', 1000))",
  "sprig.nindent(9223372036854775807, '')",
  "sprig.wrapWith(1, repeat('-', 100000), repeat('x', 10000))",
  "sprig.join(repeat('-', 100000), 1..10000)",
  "sprig.replace('', repeat('-', 100000), repeat('x', 10000))",
  "sprig.snakecase(sprig.repeat(10000000, '日'))",
  'sprig.until(1000000000)',
  'sprig.untilStep(9223372036854775807, 0, -7)',
  'sprig.seq(1000000000)',
  'sprig.randAlpha(1000000000)',
  'sprig.randBytes(1000000000)',
  'len(reduce(1..60, sprig.concat(#acc, #acc), [0]))',
])('%s is over budget', (source) => expect(() => run(source)).toThrow('budget exceeded'));

test.each(['sprig.toJson(m)', 'sprig.deepCopy(m)', 'sprig.merge(m, m)', 'sprig.uniq([m])'])(
  '%s refuses a map that holds itself',
  (call) => expect(() => run(`let m = {}; sprig.set(m, 'm', m); ${call}`)).toThrow('holds itself'),
);

test.each([
  ["join(sort(uniq(split(sprig.randNumeric(2000), ''))), '')", '0123456789'],
  ["len(uniq(split(sprig.randAscii(5000), '')))", '95'],
  ['sort(uniq(map(1..500, sprig.randInt(-2, 2))))', '[-2,-1,0,1]'],
  ["len(uniq(map(1..500, sprig.shuffle('aé🚀'))))", '6'],
])('chance reaches every outcome: %s', (source, text) => expect(run(source)).toBe(text));

const text = fc.string({ unit: fc.constantFrom(...Array.from('aZ09 -./:%*=\né🚀\udc80')), maxLength: 8 });
const int = fc.oneof(fc.bigInt(-9n, 9n), fc.constantFrom(2n ** 63n - 1n, -(2n ** 63n)));
const { any, ...byType } = fc.letrec((tie) => ({
  any: fc.oneof({ maxDepth: 2 }, fc.constant(null), fc.boolean(), fc.double(), int, text, tie('list'), tie('map')),
  list: fc.array(tie('any'), { maxLength: 3 }),
  map: fc.array(fc.tuple(text, tie('any')), { maxLength: 3 }).map((entries) => new Dict(entries)),
  string: text,
  int,
}));

const SLOW = /^(bcrypt|htpasswd|genPrivateKey|genCA|genSelfSignedCert|genSignedCert)$/;

test('odd arguments give a value or a ValueError', () => {
  for (const { name, params, call } of sprigFunctions.filter((definition) => !SLOW.test(definition.name))) {
    const argumentsOf = params.map(({ type, variadic }) =>
      fc.array(byType[type] ?? any, { minLength: variadic ? 0 : 1, maxLength: variadic ? 3 : 1 }),
    );
    fc.assert(
      fc.property(fc.tuple(...argumentsOf), (args) => {
        resetBudget();
        let outcome;
        try {
          outcome = call(args.flat());
        } catch (error) {
          if (!(error instanceof ValueError)) throw new Error(`${name} crashed`, { cause: error });
          return;
        }
        expect(outcome, name).toBeDefined();
      }),
    );
  }
});

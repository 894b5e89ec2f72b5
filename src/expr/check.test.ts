import { describe, expect, test } from 'vitest';
import { compile } from './index.ts';

const check = (source) =>
  compile(source)
    .check({ stringVariables: true })
    .map(({ severity, start, end, message, hint }) => ({
      severity,
      at: source.slice(start, end),
      text: `${message}; ${hint}`,
    }));

const finds = (severity) => (source, at, advice) =>
  expect(check(source)).toEqual([{ severity, at, text: expect.stringContaining(advice) }]);

describe('errors point at the fault and show the way out', () => {
  test.each([
    ['sprig.trim "  rope "', '"  rope "', 'write sprig.trim("  rope ")'],
    ['sprig.trunc 8 (lower(a.b))', '8', 'write sprig.trunc(8, (lower(a.b)))'],
    ['a.b | sprig.trimPrefix "v"', '"v"', 'write sprig.trimPrefix("v", a.b)'],
    ['a.b | sprig.trim', '', 'write a.b | sprig.trim()'],
    ['b64enc a.b', 'a', 'write sprig.b64enc(a.b)'],
    ['eq a.b "x"', 'a', 'write a.b == "x"'],
    ['sprig.upper .Values.name', 'Values', 'write sprig.upper(Values.name)'],
    ['.Values.name', '.', 'no leading dot'],
    ["'x' + inputs.parameters.dry-run", 'inputs.parameters.dry-run', "write inputs.parameters['dry-run']"],
    ['tasks.a-b.outputs.parameters.c-d', 'tasks.a-b.outputs.parameters.c-d', "tasks['a-b'].outputs.parameters['c-d']"],
    ['steps.try-2.status', 'steps.try-2.status', "write steps['try-2'].status"],
    ['inputs.parameters.log-in', 'inputs.parameters.log-in', "write inputs.parameters['log-in']"],
    ['inputs.parameters.disk-2', '-', "write inputs.parameters['disk-2']"],
    ['item == 3', '==', 'asInt'],
    ['a.b > 3', '>', 'asInt'],
    ['a.b * a.c', '*', 'asInt'],
    ['a.b ? 1 : 2', 'a.b', "x == 'true'"],
    ['!a.b', 'a.b', "x == 'true'"],
    ['uper(a.b)', 'uper', 'did you mean upper?'],
    ['sha256sum(a.b)', 'sha256sum', 'did you mean sprig.sha256sum?'],
    ['false && sprig.b64encode(a.b)', 'b64encode', 'did you mean sprig.b64enc?'],
    ['sprig.upper(lowr(a.b))', 'lowr', 'did you mean lower?'],
    ['sprig.env(a.b)', 'env', 'cannot read the environment'],
    ["sprig.trunc('8', a.b)", 'sprig.trunc', 'convert it with int(…)'],
    ['sprig.upper(a.b, a.c)', 'sprig.upper', 'takes 1 argument, not 2'],
    ["a.b + string(int('ten'))", 'int', '"ten" is not an int'],
    ["'not base64!' | sprig.decryptAES('key')", 'sprig.decryptAES', 'a pipe fills the first argument'],
    ["a.b + '", "'", 'a tag ends at the first }}'],
    ['{a: {b: 1', '', 'a tag ends at the first }}'],
    ['a.b === 1', '=', 'compare with =='],
    ['map(a.b, x => x)', '=', 'names its item #'],
    ['map([1], {id: #})', ':', '({id: #})'],
    ['a.b == null', 'null', 'write nil'],
    ["'\\d'", '\\d', 'backticks'],
    ['date(a.b).year()', 'year', 'did you mean Year?'],
    ['', '', 'empty'],
  ])('%s', finds('error'));
});

describe('warnings are for what may work, but not as meant', () => {
  test.each([
    ["a.b | sprig.default('x')", 'sprig.default', "write sprig.default('x', a.b)"],
    ["sprig.date('2006', a.b)", 'a.b', 'uses the current time'],
    ["sprig.htmlDate('2030-11-05')", "'2030-11-05'", 'read a date with date(…)'],
    ["sprig.date('YYYY-MM-DD', now())", "'YYYY-MM-DD'", '2006-01-02'],
    ["now().Format('%Y%m%d')", "'%Y%m%d'", '2006-01-02'],
    ["sprig.dateModify('-1d', now())", "'-1d'", 'the largest unit is h'],
    ['sprig.duration(60)', '60', 'always 0s'],
    ['a.b == 3', '==', 'never equals'],
    ['a.b in [1, 2]', 'in', 'never equals'],
    ['map(a.b, #)', 'a.b', 'fromJSON'],
    ["a.b == '' ? int('ten') : 1", 'int', 'is not an int'],
  ])('%s', finds('warning'));
});

test.each([
  "a.b | sprig.trim() | sprig.append('x')",
  "a.b == '' ? sprig.fail('b is required') : a.b",
  'let n = 1; fromJSON(a.b).c-n',
  'asFloat(duration) > 1',
  "a.b == nil || 'c' in a || len(a) > 1",
  'sprig.randAlpha(4) + now().Format("2006")',
  'a.b || false',
  "sprig.date('Monday 2006-01-02 PM', sprig.dateModify('-24h', date(a.b))) + sprig.date('06', int(a.c))",
])('%s is clean', (source) => expect(check(source)).toEqual([]));

test('every fault is reported, in order', () => {
  expect(check("uper('a') + lowr('b') + ('c' * 2)").map(({ at }) => at)).toEqual(['uper', 'lowr', '*']);
});

test('variables may be numbers unless the caller says otherwise', () => {
  expect(compile('response.statusCode-200 < 100').check()).toEqual([]);
});

describe('reads', () => {
  const reads = (source) =>
    compile(source).reads.map(
      ({ path, required, dynamic }) => `${path.join('/')} ${required}${dynamic ? ' dynamic' : ''}`,
    );

  test.each([
    ["tasks['a-b'].status + item", ['tasks/a-b/status 3', 'item 1']],
    ['steps[item].status', ['steps 1 dynamic', 'item 1']],
    ['a.b.c ?? a.d ?? a.e', ['a/b/c 2', 'a/d 1', 'a/e 2']],
    ['a.b?.c.d', ['a/b/c/d 1']],
    ['a.b != nil && a.c in a.d', ['a/b 1', 'a/c 2', 'a/d 1']],
    ["sprig.default('x', item)", ['item 0']],
    ["let v = a.b; let w = a.c; (v ?? w) + sprig.trim('')", ['a/b 1', 'a/c 2']],
    ["$env.a.b + $env?.c + a.t.Format('')", ['a/b 2', 'c 0', 'a/t 2']],
    ['a.dry-run', []],
  ])('%s', (source, expected) => expect(reads(source)).toEqual(expected));

  test('carry their place, and the dashed name that may have been meant', () => {
    expect(compile('1 + a.disk-2').reads).toMatchObject([
      { start: 4, end: 10, guarded: false, dashed: { path: ['a', 'disk-2'] } },
    ]);
  });
});

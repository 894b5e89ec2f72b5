import { describe, expect, test } from 'vitest';
import { MissingNameError } from './errors.ts';
import { compile, flatVariables } from './index.ts';

const variables = flatVariables({
  'in_.p.name': 'keel',
  'in_.p.dry-run': 'true',
  'in_.p.skipped': null,
  labels: 'lost',
  'labels.k8s.io/app': 'web',
  item: '3',
  duration: '5',
  'cron.last': new Date('2030-01-02T03:04:05Z'),
  response: { statusCode: 200n, headers: { 'X-Id': ['a', 'b'] } },
});
const text = (source) => compile(source).text(variables);

function failure(source) {
  try {
    return text(source);
  } catch (error) {
    return error;
  }
}

test.each([
  ["in_.p['dry-run'] + in_['p'][lower('NAME')]", 'truekeel'],
  ["(cron.last - date('2030-01-02')).Seconds()", '11045'],
  ['labels', '{"k8s":{"io/app":"web"}}'],
  ['string(in_.p.skipped)', '<nil>'],
  ['response.statusCode % 100 == 0 && response.headers["X-Id"][1] == "b"', 'true'],
  ["::duration(duration + 's').Seconds()", '5'],
  ["$env.item + ($env?.other ?? '!')", '3!'],
])('%s', (source, expected) => expect(text(source)).toBe(expected));

describe('a name that does not exist', () => {
  test.each([
    "in_.p.no ?? in_.p.nor ?? 'ok'",
    "in_.no?.a.b ?? 'ok'",
    "in_.p?.no == nil ? 'ok' : ''",
    "in_.p.no == nil ? 'ok' : ''",
    "'a' in in_.no || 'no' in in_.p ? '' : 'ok'",
    "sprig.default('ok', in_.p.no)",
    "sprig.coalesce(no, in_.p.no, 'ok')",
    "let v = in_.p.no; v ?? 'ok'",
  ])('is nil when guarded: %s', (source) => expect(text(source)).toBe('ok'));

  test.each([
    ['sprig.upper(in_.p.nmae)', 'in_.p.nmae', 'did you mean in_.p.name?'],
    ['string(in_.p.other)', 'in_.p.other', '??'],
    ["in_.p.other == 'x'", 'in_.p.other', '??'],
    ["in_.p.other in ['x']", 'in_.p.other', '??'],
    ["in_.other.name ?? 'x'", 'in_.other', '??'],
    ["iten ?? 'x'", 'iten', 'did you mean item?'],
    ['true || other', 'other', 'quote it'],
    ["labels['k8s.io/app']", 'labels.k8s.io/app', "labels.k8s['io/app']"],
    ['in_.p.disk-2', 'in_.p.disk', "in_.p['disk-2']"],
  ])('is an error otherwise: %s', (source, name, advice) => {
    const error = failure(source);
    expect(error).toBeInstanceOf(MissingNameError);
    expect(error.path.join('.')).toBe(name);
    expect(error.hint).toContain(advice);
  });
});

test('a variable hides a builtin, and let cannot hide a variable', () => {
  expect(() => text("duration('1s')")).toThrow('duration is a variable here');
  expect(() => text('let item = 1; item')).toThrow('item is already a variable');
});

test('the type check follows the variables from one evaluation to the next', () => {
  const expression = compile('item == 3');
  expect(expression.bool(flatVariables({ item: 3n }))).toBe(true);
  expect(() => expression.bool(variables)).toThrow('cannot apply == to string and int');
});

test('nothing changed by one evaluation reaches the next', () => {
  const source = "[len(in_.p), len({a: 1}), len(sprig.set(in_.p, 'x', 1)), len(sprig.unset(response, 'headers'))]";
  expect([text(source), text(source)]).toEqual(['[3,1,4,1]', '[3,1,4,1]']);
});

test('only what is read is asked for, even among endless tasks', () => {
  const asked = [];
  const endless = {
    get(name) {
      asked.push(name);
      return /^tasks\.t\d+\.status$/.test(name) ? 'Succeeded' : undefined;
    },
    *children(prefix) {
      if (prefix === 'tasks') for (let index = 0; ; index++) yield `t${index}`;
      if (/^tasks\.t\d+$/.test(prefix)) yield 'status';
    },
  };
  expect(compile("'t5' in tasks && tasks.t7.status == tasks['t' + '9'].status").bool(endless)).toBe(true);
  expect(asked).toEqual(['tasks.t7.status', 'tasks.t9.status']);
});

test('a result comes in the form asked for', () => {
  const expression = compile("[1, 2e6, {a: date('2030-01-02')}]");
  expect(expression.text(variables)).toBe('[1,2000000,{"a":"2030-01-02T00:00:00Z"}]');
  expect(expression.format(variables)).toBe('[1 2e+06 map[a:2030-01-02 00:00:00 +0000 UTC]]');
  expect(expression.data(variables)).toEqual([1n, 2e6, { a: '2030-01-02T00:00:00Z' }]);
  expect(() => expression.bool(variables)).toThrow('must be true or false, not list');
  expect(() => compile('in_.p.skipped').format(variables)).toThrow('the result is nil');
});

test('each source is parsed once', () => {
  expect(compile('1 + item')).toBe(compile('1 + item'));
});

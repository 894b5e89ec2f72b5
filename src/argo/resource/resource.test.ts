import { describe, expect, test } from 'vitest';
import { compileJq, compileJsonPath, parseConditions, parseFlags } from './index.ts';

const OBJECT = {
  metadata: { name: 'job', labels: { 'app.io/name': 'x' } },
  data: { some: '{"list":[1,2],"dict":{"b":1,"a":"z"}}', coded: 'aGk=' },
  status: {
    phase: 'Done',
    failed: 2,
    ready: true,
    conditions: [
      { type: 'Ready', status: 'True', age: 3 },
      { type: 'Complete', status: 'False', age: 10 },
    ],
  },
};

describe('conditions', () => {
  test.each([
    ['status.phase == Done', true],
    ['status.phase=Done, status.failed > 1', true],
    ['status.phase != Done', false],
    ['status.absent != Done', true],
    ['status.absent == ', false],
    ['status.phase in (Failed, Done)', true],
    ['status.phase notin (Failed,Done)', false],
    ['status.failed > 2', false],
    ['status.failed < 10', true],
    ['status.absent < 10', false],
    ['status.ready == true', true],
    ['status.conditions.1.type == Complete', true],
    ['status.ready,!status.constructor', true],
  ])('%s is %s', (text, expected) => {
    expect(parseConditions(text).every((condition) => condition.holds(OBJECT))).toBe(expected);
  });

  test.each([
    ['status.failed >= 1', 'is not a condition'],
    ['a == b && c == d', 'is not a condition'],
    ['status.failed > few', 'needs a whole number'],
    ['status.phase == "Done"', 'without quotes'],
  ])('%s is refused', (text, why) => expect(() => parseConditions(text)).toThrow(why));
});

describe('flags', () => {
  test.each([
    [
      ['pod', 'a', 'b'],
      {},
      [
        { type: 'pod', name: 'a' },
        { type: 'pod', name: 'b' },
      ],
    ],
    [['-n', 'x', 'pod/a', '--validate=false'], { namespace: 'x', validate: 'false' }, [{ type: 'pod', name: 'a' }]],
    [
      ['cm,secret', '--selector', 'a=b', '-A'],
      { selector: 'a=b', 'all-namespaces': 'true' },
      [{ type: 'cm' }, { type: 'secret' }],
    ],
    [['-la=b'], { selector: 'a=b' }, []],
  ])('%j', (words, options, targets) => expect(parseFlags(words)).toEqual({ options, targets }));

  test.each(['--token=x', '--as=admin', '--server=x', '--kubeconfig', '-f', '--constructor'])(
    '%s is refused',
    (flag) => {
      expect(() => parseFlags([flag])).toThrow("doesn't take kubectl's flag");
    },
  );
});

describe('JSONPath', () => {
  test.each([
    ['{.metadata.name}', 'job'],
    ['name={$.metadata.name}!', 'name=job!'],
    ['{.metadata.absent}{.metadata.constructor}', ''],
    ['{.metadata.labels}', '{"app.io/name":"x"}'],
    [String.raw`{.metadata.labels.app\.io/name}`, 'x'],
    ["{.metadata['name']}", 'job'],
    ['{.status.conditions[*].type}', 'Ready Complete'],
    ['{.status.conditions[-1].age} {.status.conditions[:1].age}', '10 3'],
    ['{.status.conditions[?(@.type=="Ready")].status}', 'True'],
    ['{.status.conditions[?(@.age > 3)].type}', 'Complete'],
    ['{.status.conditions[?(@.age <= 3)].type}', 'Ready'],
    ['{..age}', '3 10'],
    [String.raw`{range .status.conditions[*]}{.type}{"\t"}{.age}{"\n"}{end}`, 'Ready\t3\nComplete\t10\n'],
  ])('%s', (path, expected) => expect(compileJsonPath(path)(OBJECT)).toBe(expected));

  test.each(['{.a', '{.a[}', '{end}', '{range .a}', '{name}', '{.a[x]}'])('%s is refused', (path) => {
    expect(() => compileJsonPath(path)).toThrow(/./);
  });
});

describe('jq', () => {
  test.each([
    ['.metadata.name', 'job'],
    ['.metadata | .', '{"labels":{"app.io/name":"x"},"name":"job"}'],
    ['.metadata.labels["app.io/name"], .metadata.labels."app.io/name"', 'x\nx'],
    ['.data.some | fromjson | .dict', '{"a":"z","b":1}'],
    ['.data.coded | @base64d', 'hi'],
    ['.status.conditions[] | select(.status == "True" and .age < 5) | .type', 'Ready'],
    ['.status.conditions | map(.type) | join("+")', 'Ready+Complete'],
    ['[.status.conditions[].age] | add - 1', '12'],
    ['.status.conditions[-1] | {type, old: .age > 5}', '{"old":true,"type":"Complete"}'],
    ['.absent.deeper // .constructor // "none"', 'none'],
    ['if .status.failed > 5 then "many" elif .status.failed > 0 then "some" else "none" end', 'some'],
    ['.metadata.name[0]?, (.status | keys | length)', '4'],
    ['.status.conditions | sort_by(.type) | first | .type + "!"', 'Complete!'],
  ])('%s', (filter, expected) => expect(compileJq(filter)(OBJECT)).toBe(expected));

  test.each(['.a |', 'env', '$ENV', 'reduce .[] as $x (0; .)', '.a = 1', String.raw`"\(.a)"`, '.[1:2]'])(
    '%s is refused',
    (filter) => {
      expect(() => compileJq(filter)).toThrow(/doesn't take|ends too soon/);
    },
  );

  test('a fault in the data is an error', () => {
    expect(() => compileJq('.metadata.name.first')(OBJECT)).toThrow('cannot take "first" of string');
  });

  test.each(['[., .] | ', '(., .) | ', 'tojson | . + . | '])('doubling with %s is cut short', (stage) => {
    expect(() => compileJq(`${stage.repeat(60)}.`)(OBJECT)).toThrow('too much work');
  });
});

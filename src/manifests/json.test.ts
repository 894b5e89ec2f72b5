import { expect, test } from 'vitest';
import { listAt, textAt, valueAt } from './json.ts';

const json = JSON.parse('{"a": {"b": "text", "empty": "", "list": [1, null]}, "none": null, "__proto__": {"b": 2}}');

test.each([
  [['a', 'b'], 'text', 'text', []],
  [['a', 'empty'], '', undefined, []],
  [['a', 'list'], [1, null], undefined, [1, null]],
  [['a', 'b', 'length'], undefined, undefined, []],
  [['none', 'b'], undefined, undefined, []],
  [['constructor'], undefined, undefined, []],
  [['__proto__', 'b'], 2, undefined, []],
])('%j', (path, value, text, list) => {
  expect([valueAt(json, ...path), textAt(json, ...path), listAt(json, ...path)]).toEqual([value, text, list]);
});

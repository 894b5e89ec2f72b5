import { defineFunction } from '../function.ts';
import { readJson } from '../go/json-read.ts';
import { writeJson } from '../go/json-write.ts';
import type { Value } from '../value.ts';
import { withFallback, withMust } from './aliases.ts';

const UNWRITABLE = 'on a value that JSON cannot hold';

export const jsonFunctions = [
  ...withFallback<Value>(null, 'on bad JSON', (attempt) =>
    defineFunction({
      name: 'fromJson',
      params: ['json: string'],
      returns: 'any',
      summary: 'Reads JSON. Bad JSON gives nil.',
      example: [`sprig.fromJson('{"cpu": 2}').cpu`, '2'],
      run: (json) => attempt(() => readJson(json)),
    }),
  ),
  ...withFallback<string>('', UNWRITABLE, (attempt) =>
    defineFunction({
      name: 'toJson',
      params: ['value: any'],
      returns: 'string',
      summary: 'Compact JSON, with `<`, `>` and `&` escaped. A value that JSON cannot hold gives the empty string.',
      example: ["sprig.toJson(['a&b'])", String.raw`["a\u0026b"]`],
      run: (value) => attempt(() => writeJson(value)),
    }),
  ),
  ...withFallback<string>('', UNWRITABLE, (attempt) =>
    defineFunction({
      name: 'toPrettyJson',
      params: ['value: any'],
      returns: 'string',
      summary: 'Like `toJson`, indented by two spaces.',
      example: ['sprig.toPrettyJson([1])', '[\n  1\n]'],
      run: (value) => attempt(() => writeJson(value, { indent: true })),
    }),
  ),
  ...withMust(
    defineFunction({
      name: 'toRawJson',
      params: ['value: any'],
      returns: 'string',
      summary: 'Compact JSON that leaves `<`, `>` and `&` as they are.',
      example: ["sprig.toRawJson(['a&b'])", '["a&b"]'],
      run: (value) => writeJson(value, { escapeHtml: false }),
    }),
  ),
];

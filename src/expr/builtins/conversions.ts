import { ValueError } from '../errors.ts';
import { defineBuiltin } from '../function.ts';
import { decodeBase64, encodeBase64 } from '../go/base64.ts';
import { formatValue } from '../go/format.ts';
import { readJson } from '../go/json-read.ts';
import { writeJson } from '../go/json-write.ts';
import { parseFloat64, parseInteger } from '../go/numbers.ts';
import { excerpt, trimSpace } from '../go/strings.ts';
import { Duration, SizedInt, Struct, Time, goTypeOf, numberOf, truncate, typeNameOf, wrap } from '../value.ts';
import type { Value } from '../value.ts';

function toInt(value: Value): bigint {
  if (typeof value === 'bigint') return value;
  if (typeof value === 'number') return truncate(value);
  if (value instanceof SizedInt) return wrap(value.value);
  if (value instanceof Duration) return value.nanos;
  return (typeof value === 'string' ? parseInteger(value, 10) : undefined) ?? refuse(value, 'an int');
}

function toFloat(value: Value): number {
  return Number((typeof value === 'string' ? parseFloat64(value) : numberOf(value)) ?? refuse(value, 'a float'));
}

function refuse(value: Value, wanted: string): never {
  if (typeof value !== 'string') throw new ValueError(`cannot convert ${typeNameOf(value)} to ${wanted}`);
  const trimmed = trimSpace(value);
  const hint = trimmed === value ? 'cut off the fraction with int(float(…))' : 'strip the white space with trim(…)';
  throw new ValueError(`${excerpt(value)} is not ${wanted}`, parseFloat64(trimmed) === undefined ? undefined : hint);
}

function typeOf(value: Value): string {
  if (Array.isArray(value) || value instanceof Uint8Array) return 'array';
  if (value instanceof Time || value instanceof Duration) return goTypeOf(value);
  if (value instanceof Struct) return value.typeName.replace('*', '');
  return typeNameOf(value).replace(/(int)\d+$/, '$1');
}

export const conversionFunctions = [
  defineBuiltin({
    name: 'type',
    params: ['value: any'],
    returns: 'string',
    summary: 'The name of the type: nil, bool, int, float, string, array, map, time.Time and so on.',
    example: ['type(6 / 3)', 'float'],
    run: typeOf,
  }),
  defineBuiltin({
    name: 'int',
    params: ['value: any'],
    returns: 'int',
    summary: 'An int from a string of digits, or from a float by dropping its fraction.',
    example: ["int('41') + 1", '42'],
    run: toInt,
  }),
  defineBuiltin({
    name: 'float',
    params: ['value: any'],
    returns: 'float',
    summary: 'A float from a string or an int.',
    example: ["float('2.5e1')", '25'],
    run: toFloat,
  }),
  defineBuiltin({
    name: 'string',
    params: ['value: any'],
    returns: 'string',
    summary: "Any value in Go's default format.",
    example: ["string([1, 'a', nil])", '[1 a <nil>]'],
    run: formatValue,
  }),
  defineBuiltin({
    name: 'toJSON',
    params: ['value: any'],
    returns: 'string',
    summary: 'The value as JSON, indented by two spaces.',
    example: ["split(toJSON({n: 1}), '\\n')", '["{","  \\"n\\": 1","}"]'],
    run: (value) => writeJson(value, { indent: true }),
  }),
  defineBuiltin({
    name: 'fromJSON',
    params: ['json: string'],
    returns: 'any',
    summary: 'Reads JSON. Every number becomes a float.',
    example: [`fromJSON('{"n": [4, 5]}').n[1]`, '5'],
    run: readJson,
  }),
  defineBuiltin({
    name: 'toBase64',
    params: ['text: string'],
    returns: 'string',
    summary: 'Encodes the text as base64.',
    example: ["toBase64('keel')", 'a2VlbA=='],
    run: encodeBase64,
  }),
  defineBuiltin({
    name: 'fromBase64',
    params: ['base64: string'],
    returns: 'string',
    summary: 'Decodes padded base64.',
    example: ["fromBase64('a2VlbA==')", 'keel'],
    run: decodeBase64,
  }),
];

export const argoFunctions = [
  defineBuiltin({
    name: 'asInt',
    params: ['value: any'],
    returns: 'int',
    summary: "Argo's name for `int`.",
    example: ["asInt('41') + 1", '42'],
    run: toInt,
  }),
  defineBuiltin({
    name: 'asFloat',
    params: ['value: any'],
    returns: 'float',
    summary: "Argo's name for `float`.",
    example: ["asFloat('0.25') * 2", '0.5'],
    run: toFloat,
  }),
  defineBuiltin({
    name: 'toJson',
    params: ['value: any'],
    returns: 'string',
    summary: 'The value as JSON on one line.',
    example: ["toJson({n: [1, 'a']})", '{"n":[1,"a"]}'],
    run: (value) => writeJson(value),
  }),
];

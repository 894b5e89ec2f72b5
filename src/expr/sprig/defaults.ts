import { ValueError } from '../errors.ts';
import { defineFunction } from '../function.ts';
import { isEmpty } from './cast.ts';

export const defaultFunctions = [
  defineFunction({
    name: 'empty',
    params: ['value: any'],
    returns: 'bool',
    summary: "Whether the value is nil, false, zero, or a string, list or map of length 0. The string `'0'` is not.",
    example: ["sprig.empty('')", 'true'],
    run: isEmpty,
  }),
  defineFunction({
    name: 'default',
    params: ['fallback: any', '...value: any'],
    returns: 'any',
    summary: 'The value, or the fallback if the value is `empty`.',
    example: ["sprig.default('main', '')", 'main'],
    subjectLast: true,
    run: (fallback, [value = null]) => (isEmpty(value) ? fallback : value),
  }),
  defineFunction({
    name: 'coalesce',
    params: ['...values: any'],
    returns: 'any',
    summary: 'The first value that is not `empty`, or nil.',
    example: ["sprig.coalesce('', nil, 'main')", 'main'],
    run: (values) => values.find((value) => !isEmpty(value)) ?? null,
  }),
  defineFunction({
    name: 'all',
    params: ['...values: any'],
    returns: 'bool',
    summary: 'Whether no value is `empty`.',
    example: ["sprig.all('user', '')", 'false'],
    run: (values) => !values.some(isEmpty),
  }),
  defineFunction({
    name: 'any',
    params: ['...values: any'],
    returns: 'bool',
    summary: 'Whether some value is not `empty`.',
    example: ["sprig.any('user', '')", 'true'],
    run: (values) => !values.every(isEmpty),
  }),
  defineFunction({
    name: 'ternary',
    params: ['ifTrue: any', 'ifFalse: any', 'condition: bool'],
    returns: 'any',
    summary: 'Picks one of two values. Unlike `? :`, it evaluates both.',
    example: ["sprig.ternary('large', 'small', 9 > 5)", 'large'],
    subjectLast: true,
    run: (ifTrue, ifFalse, condition) => (condition ? ifTrue : ifFalse),
  }),
  defineFunction({
    name: 'fail',
    params: ['message: string'],
    returns: 'string',
    summary: 'Fails with the message.',
    example: ["2 > 1 ? 'ok' : sprig.fail('too few replicas')", 'ok'],
    run(message) {
      throw new ValueError(message);
    },
  }),
];

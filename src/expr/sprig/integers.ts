import { ValueError } from '../errors.ts';
import { defineFunction } from '../function.ts';
import { int64, wrap, type Value } from '../value.ts';
import { withAliases } from './aliases.ts';
import { toInt } from './cast.ts';

const fold = (first: Value, others: Value[], combine: (a: bigint, b: bigint) => bigint) =>
  int64(others.reduce<bigint>((result, value) => wrap(combine(result, toInt(value))), toInt(first)));

function divisor(value: Value): bigint {
  const int = toInt(value);
  if (int === 0n) throw new ValueError('division by zero');
  return int;
}

export const integerFunctions = [
  defineFunction({
    name: 'add',
    params: ['...numbers: any'],
    returns: 'int64',
    summary: 'The sum.',
    example: ["sprig.add('40', 2)", '42'],
    run: (numbers) => fold(0n, numbers, (a, b) => a + b),
  }),
  defineFunction({
    name: 'add1',
    params: ['number: any'],
    returns: 'int64',
    summary: 'One more.',
    example: ["sprig.add1('0')", '1'],
    run: (number) => int64(toInt(number) + 1n),
  }),
  defineFunction({
    name: 'sub',
    params: ['a: any', 'b: any'],
    returns: 'int64',
    summary: '`a` less `b`.',
    example: ["sprig.sub('8', 1)", '7'],
    run: (a, b) => int64(toInt(a) - toInt(b)),
  }),
  defineFunction({
    name: 'mul',
    params: ['first: any', '...others: any'],
    returns: 'int64',
    summary: 'The product.',
    example: ["sprig.mul('4', 1024)", '4096'],
    run: (first, others) => fold(first, others, (a, b) => a * b),
  }),
  defineFunction({
    name: 'div',
    params: ['a: any', 'b: any'],
    returns: 'int64',
    summary: '`a` divided by `b`, rounded towards zero.',
    example: ['sprig.div(7, 2)', '3'],
    run: (a, b) => int64(toInt(a) / divisor(b)),
  }),
  defineFunction({
    name: 'mod',
    params: ['a: any', 'b: any'],
    returns: 'int64',
    summary: 'The remainder of `a` divided by `b`, with the sign of `a`.',
    example: ['sprig.mod(7, 4)', '3'],
    run: (a, b) => int64(toInt(a) % divisor(b)),
  }),
  ...withAliases(
    defineFunction({
      name: 'max',
      params: ['first: any', '...others: any'],
      returns: 'int64',
      summary: 'The largest.',
      example: ["sprig.max(1, '16', 4)", '16'],
      run: (first, others) => fold(first, others, (a, b) => (b > a ? b : a)),
    }),
    'biggest',
  ),
  defineFunction({
    name: 'min',
    params: ['first: any', '...others: any'],
    returns: 'int64',
    summary: 'The smallest.',
    example: ["sprig.min('16', 4)", '4'],
    run: (first, others) => fold(first, others, (a, b) => (b < a ? b : a)),
  }),
];

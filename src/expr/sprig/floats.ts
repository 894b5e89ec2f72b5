import { defineFunction } from '../function.ts';
import type { Value } from '../value.ts';
import { toFloat } from './cast.ts';
import { add, divide, fromFloat, multiply, nearestFloat, subtract, type Decimal } from './decimal.ts';

const toDecimal = (value: Value) => fromFloat(toFloat(value));

const inDecimal = (first: Value, others: Value[], combine: (a: Decimal, b: Decimal) => Decimal) =>
  nearestFloat(others.map(toDecimal).reduce(combine, toDecimal(first)));

export const floatFunctions = [
  defineFunction({
    name: 'addf',
    params: ['...numbers: any'],
    returns: 'float',
    summary: 'The sum, worked out in decimal.',
    example: ["sprig.addf(0.7, '0.1')", '0.8'],
    run: (numbers) => inDecimal(0, numbers, add),
  }),
  defineFunction({
    name: 'add1f',
    params: ['number: any'],
    returns: 'float',
    summary: 'One more, worked out in decimal.',
    example: ['sprig.add1f(0.14)', '1.14'],
    run: (number) => inDecimal(number, [1], add),
  }),
  defineFunction({
    name: 'subf',
    params: ['first: any', '...others: any'],
    returns: 'float',
    summary: 'The first less the others, worked out in decimal.',
    example: ['sprig.subf(1, 0.9)', '0.1'],
    run: (first, others) => inDecimal(first, others, subtract),
  }),
  defineFunction({
    name: 'mulf',
    params: ['first: any', '...others: any'],
    returns: 'float',
    summary: 'The product, worked out in decimal.',
    example: ['sprig.mulf(0.07, 100)', '7'],
    run: (first, others) => inDecimal(first, others, multiply),
  }),
  defineFunction({
    name: 'divf',
    params: ['first: any', '...others: any'],
    returns: 'float',
    summary: 'The first divided by each of the others, to 16 decimal places.',
    example: ['sprig.divf(0.3, 0.1)', '3'],
    run: (first, others) => inDecimal(first, others, divide),
  }),
  defineFunction({
    name: 'maxf',
    params: ['first: any', '...others: any'],
    returns: 'float',
    summary: 'The largest.',
    example: ["sprig.maxf(0.5, '0.75')", '0.75'],
    run: (first, others) => Math.max(toFloat(first), ...others.map(toFloat)),
  }),
  defineFunction({
    name: 'minf',
    params: ['first: any', '...others: any'],
    returns: 'float',
    summary: 'The smallest.',
    example: ["sprig.minf(0.5, '0.75')", '0.5'],
    run: (first, others) => Math.min(toFloat(first), ...others.map(toFloat)),
  }),
  defineFunction({
    name: 'ceil',
    params: ['number: any'],
    returns: 'float',
    summary: 'Rounds up.',
    example: ["sprig.ceil('2.1')", '3'],
    run: (number) => Math.ceil(toFloat(number)),
  }),
  defineFunction({
    name: 'floor',
    params: ['number: any'],
    returns: 'float',
    summary: 'Rounds down.',
    example: ["sprig.floor('2.9')", '2'],
    run: (number) => Math.floor(toFloat(number)),
  }),
  defineFunction({
    name: 'round',
    params: ['number: any', 'places: int', '...threshold: float'],
    returns: 'float',
    summary:
      'Rounds to so many places: up from the threshold, 0.5 unless given. A negative number is always rounded down.',
    example: ['sprig.round(0.98765, 3)', '0.988'],
    run(number, places, [threshold = 0.5]) {
      const scale = places < 0 ? 1 / Number(`1e${-places}`) : Number(`1e${places}`);
      const scaled = toFloat(number) * scale;
      return (scaled % 1 >= threshold ? Math.ceil(scaled) : Math.floor(scaled)) / scale;
    },
  }),
];

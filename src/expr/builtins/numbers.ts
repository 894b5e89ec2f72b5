import { ValueError } from '../errors.ts';
import { conversionHint, defineBuiltin } from '../function.ts';
import { roundHalfAway } from '../go/numbers.ts';
import { compare, negate } from '../run/arithmetic.ts';
import { Duration, SizedInt, numberOf, typeNameOf, type Value } from '../value.ts';
import { flatten } from './collections.ts';

/** Durations count as their nanoseconds here. */
function magnitudeOf(value: Value): number | undefined {
  if (value instanceof Duration) return Number(value.nanos);
  if (value instanceof SizedInt) return Number(value.value);
  return typeof value === 'bigint' || typeof value === 'number' ? Number(value) : undefined;
}

function notNumber(value: Value): never {
  const type = typeNameOf(value);
  throw new ValueError(`takes numbers, not ${type}`, conversionHint(type, 'number'));
}

const floatsIn = (values: Value[]) => flatten(values).map((value) => magnitudeOf(value) ?? notNumber(value));

function extreme(values: Value[], sign: 1 | -1): Value {
  // A lone argument that is no list comes back as it is, whatever its type.
  const [only = null] = values;
  if (values.length === 1 && !Array.isArray(only) && !(only instanceof Uint8Array)) return only;
  let best: Value = null;
  for (const value of flatten(values)) {
    if (magnitudeOf(value) === undefined) notNumber(value);
    if (best === null || compare(value, best) * sign > 0) best = value;
  }
  return best;
}

function mean(numbers: number[]): number {
  return numbers.length === 0 ? 0 : numbers.reduce((total, number) => total + number) / numbers.length;
}

function median(numbers: number[]): number {
  const sorted = numbers.toSorted((a, b) => a - b);
  return mean(sorted.slice(Math.ceil(sorted.length / 2) - 1, Math.floor(sorted.length / 2) + 1));
}

export const numberFunctions = [
  defineBuiltin({
    name: 'abs',
    params: ['number: any'],
    returns: 'number',
    summary: 'The number without its sign.',
    example: ['abs(-12)', '12'],
    run: (number) => ((numberOf(number) ?? notNumber(number)) < 0 ? negate(number) : number),
  }),
  defineBuiltin({
    name: 'ceil',
    params: ['number: number'],
    returns: 'float',
    summary: 'Rounds up.',
    example: ['ceil(7 / 2)', '4'],
    run: (number) => Math.ceil(Number(number)),
  }),
  defineBuiltin({
    name: 'floor',
    params: ['number: number'],
    returns: 'float',
    summary: 'Rounds down.',
    example: ['floor(7 / 2)', '3'],
    run: (number) => Math.floor(Number(number)),
  }),
  defineBuiltin({
    name: 'round',
    params: ['number: number'],
    returns: 'float',
    summary: 'Rounds to the nearest whole number, and halves away from zero.',
    example: ['round(-6.5)', '-7'],
    run: (number) => roundHalfAway(Number(number)),
  }),
  defineBuiltin({
    name: 'max',
    params: ['first: any', '...rest: any'],
    returns: 'any',
    summary: 'The largest of some numbers or lists of numbers.',
    example: ['max(3, [9, 4])', '9'],
    run: (first, rest) => extreme([first, ...rest], 1),
  }),
  defineBuiltin({
    name: 'min',
    params: ['first: any', '...rest: any'],
    returns: 'any',
    summary: 'The smallest of some numbers or lists of numbers.',
    example: ['min(3, [9, 4])', '3'],
    run: (first, rest) => extreme([first, ...rest], -1),
  }),
  defineBuiltin({
    name: 'mean',
    params: ['first: any', '...rest: any'],
    returns: 'float',
    summary: 'The average of some numbers or lists of numbers; 0 for none.',
    example: ['mean([2, 3, 10])', '5'],
    run: (first, rest) => mean(floatsIn([first, ...rest])),
  }),
  defineBuiltin({
    name: 'median',
    params: ['first: any', '...rest: any'],
    returns: 'float',
    summary: 'The middle one of some numbers or lists of numbers; 0 for none.',
    example: ['median([2, 3, 10])', '3'],
    run: (first, rest) => median(floatsIn([first, ...rest])),
  }),
];

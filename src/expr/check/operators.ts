// Which types each operator takes, and gives.
import type { BinaryOperator } from '../syntax/tree.ts';
import { ANY, BOOL, FLOAT, INT, either, elementOf, isNumber, listOf, mayBe, type Kind, type Type } from './types.ts';

type Overload = readonly [left: Kind, right: Kind, result: Kind];

const numbers = (ofInts: Kind, otherwise: Kind): Overload[] => [
  ['int', 'int', ofInts],
  ['int', 'float', otherwise],
  ['float', 'int', otherwise],
  ['float', 'float', otherwise],
];

const LOGIC: Overload[] = [['bool', 'bool', 'bool']];
const TEXT_TEST: Overload[] = [['string', 'string', 'bool']];
const ORDERING: Overload[] = [
  ...numbers('bool', 'bool'),
  ...TEXT_TEST,
  ['time', 'time', 'bool'],
  ['duration', 'duration', 'bool'],
];
const SUM: Overload[] = [
  ...numbers('int', 'float'),
  ['time', 'duration', 'time'],
  ['duration', 'duration', 'duration'],
];

const OVERLOADS: Record<Exclude<BinaryOperator, '==' | '!=' | 'in' | '??'>, Overload[]> = {
  '&&': LOGIC,
  '||': LOGIC,
  '<': ORDERING,
  '>': ORDERING,
  '<=': ORDERING,
  '>=': ORDERING,
  '+': [...SUM, ['string', 'string', 'string'], ['duration', 'time', 'time']],
  '-': [...SUM, ['time', 'time', 'duration']],
  '*': [
    ...numbers('int', 'float'),
    ...(['int', 'float', 'duration'] as const).flatMap((kind): Overload[] => [
      [kind, 'duration', 'duration'],
      ['duration', kind, 'duration'],
    ]),
  ],
  '/': numbers('float', 'float'),
  '**': numbers('float', 'float'),
  '%': [['int', 'int', 'int']],
  '..': [['int', 'int', 'list']],
  matches: TEXT_TEST,
  contains: TEXT_TEST,
  startsWith: TEXT_TEST,
  endsWith: TEXT_TEST,
};

/** Undefined when the operator can take no such operands. */
export function typeOfBinary(operator: BinaryOperator, left: Type, right: Type): Type | undefined {
  if (operator === '??') return either(left, right);
  if (operator === '==' || operator === '!=') return comparable(left, right) ? BOOL : undefined;
  if (operator === 'in') return canHold(right, left) ? BOOL : undefined;
  if (operator === 'matches' && left.uniform && mayBe(elementOf(left), 'int') && mayBe(right, 'string')) return BOOL;
  const [, , kind] = OVERLOADS[operator].find(([a, b]) => mayBe(left, a) && mayBe(right, b)) ?? [];
  if (kind === undefined) return undefined;
  if (operator === '..') return listOf(INT);
  const unknown = left.kind === 'any' || right.kind === 'any';
  return unknown && ['+', '-', '*'].includes(operator) ? ANY : kind === 'float' ? FLOAT : { kind };
}

function comparable(a: Type, b: Type): boolean {
  return mayBe(a, 'nil') || mayBe(b, 'nil') || a.kind === b.kind || (isNumber(a) && isNumber(b));
}

function canHold(container: Type, item: Type): boolean {
  if (container.kind === 'map') return container.anyKeys === true || mayBe(item, 'string');
  if (container.kind === 'list') return comparable(item, elementOf(container));
  return container.kind === 'any' || (container.kind === 'string' && item.kind === 'any');
}

// The builtins whose second argument is an expression, evaluated for each item with the item as `#`.
import { ValueError } from '../errors.ts';
import { parseParameter, type ParameterText, type Signature } from '../function.ts';
import { ARITHMETIC } from '../run/arithmetic.ts';
import { Groups, keyIn } from '../run/members.ts';
import { boolOf } from '../run/operators.ts';
import type { Value } from '../value.ts';
import { built, sortByKeys } from './collections.ts';

export type LoopBody = (item: Value, index: number, accumulator?: Value) => Value;

export interface Loop extends Signature {
  /** Whether the body must give a bool. */
  readonly tests: boolean;
  readonly run: (items: Value[], body: LoopBody, extra: Value | undefined) => Value;
}

type Description = Pick<Signature, 'name' | 'returns' | 'summary' | 'example'>;
type Test = (item: Value, index: number) => boolean;

function testing(
  description: Description,
  run: (items: Value[], test: Test) => Value,
  predicate: ParameterText = 'predicate: bool',
): Loop {
  return {
    ...description,
    params: [parseParameter('list: list'), parseParameter(predicate)],
    tests: true,
    run: (items, body) => run(items, (item, index) => boolOf(body(item, index), 'the predicate')),
  };
}

const computing = (description: Description, params: ParameterText[], run: Loop['run']): Loop => ({
  ...description,
  params: [parseParameter('list: list'), ...params.map(parseParameter)],
  tests: false,
  run,
});

const indexOrNil = (index: number) => (index < 0 ? null : BigInt(index));

function groupBy(items: Value[], body: LoopBody): Groups {
  const groups = new Groups();
  for (const [index, item] of items.entries()) {
    const key = keyIn(groups, body(item, index));
    const group = groups.get(key);
    if (Array.isArray(group)) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

function reduce(items: Value[], body: LoopBody, initial: Value | undefined): Value {
  const step = (accumulator: Value, item: Value, index: number) => body(item, index, accumulator);
  if (initial !== undefined) return items.reduce(step, initial);
  if (items.length === 0) throw new ValueError('the list is empty', 'give a starting value as the third argument');
  return items.reduce(step);
}

export const loops: readonly Loop[] = [
  testing(
    {
      name: 'all',
      returns: 'bool',
      summary: 'Whether every item passes.',
      example: ['all([2, 4], # % 2 == 0)', 'true'],
    },
    (items, test) => items.every(test),
  ),
  testing(
    { name: 'any', returns: 'bool', summary: 'Whether some item passes.', example: ['any([2, 4], # > 3)', 'true'] },
    (items, test) => items.some(test),
  ),
  testing(
    { name: 'none', returns: 'bool', summary: 'Whether no item passes.', example: ['none([2, 4], # > 3)', 'false'] },
    (items, test) => !items.some(test),
  ),
  testing(
    {
      name: 'one',
      returns: 'bool',
      summary: 'Whether exactly one item passes.',
      example: ['one([2, 4], # > 3)', 'true'],
    },
    (items, test) => items.filter(test).length === 1,
  ),
  testing(
    {
      name: 'filter',
      returns: 'list',
      summary: 'The items that pass.',
      example: ['filter(1..9, # % 4 == 0)', '[4,8]'],
    },
    (items, test) => built(items.filter(test)),
  ),
  testing(
    {
      name: 'find',
      returns: 'any',
      summary: 'The first item that passes, or nil.',
      example: ['find(5..9, # > 6)', '7'],
    },
    (items, test) => items.find(test) ?? null,
  ),
  testing(
    {
      name: 'findLast',
      returns: 'any',
      summary: 'The last item that passes, or nil.',
      example: ['findLast(5..9, # < 7)', '6'],
    },
    (items, test) => items.findLast(test) ?? null,
  ),
  testing(
    {
      name: 'findIndex',
      returns: 'int',
      summary: 'The index of the first item that passes, or nil.',
      example: ['findIndex(5..9, # > 6)', '2'],
    },
    (items, test) => indexOrNil(items.findIndex(test)),
  ),
  testing(
    {
      name: 'findLastIndex',
      returns: 'int',
      summary: 'The index of the last item that passes, or nil.',
      example: ['findLastIndex(5..9, # < 7)', '1'],
    },
    (items, test) => indexOrNil(items.findLastIndex(test)),
  ),
  testing(
    {
      name: 'count',
      returns: 'int',
      summary: 'How many items pass, or are true.',
      example: ['count(5..9, # > 6)', '3'],
    },
    (items, test) => BigInt(items.filter(test).length),
    'predicate?: bool',
  ),
  computing(
    {
      name: 'map',
      returns: 'list',
      summary: 'A new value for each item. `#index` counts from 0.',
      example: ["map(['x', 'y'], # + string(#index))", '["x0","y1"]'],
    },
    ['value: any'],
    (items, body) => built(items.map((item, index) => body(item, index))),
  ),
  computing(
    {
      name: 'sum',
      returns: 'any',
      summary: 'The total of the items, or of a value for each.',
      example: ['sum([{n: 2}, {n: 5}], .n)', '7'],
    },
    ['value?: any'],
    (items, body) => items.reduce<Value>((total, item, index) => ARITHMETIC['+'](body(item, index), total), 0n),
  ),
  computing(
    {
      name: 'groupBy',
      returns: 'map',
      summary: 'A map from each key to its items. It can be indexed, but not written as JSON.',
      example: ['groupBy(5..9, # % 2)[0]', '[6,8]'],
    },
    ['key: any'],
    groupBy,
  ),
  computing(
    {
      name: 'sortBy',
      returns: 'list',
      summary: "The items in the order of their keys: `'asc'`, the default, or `'desc'`.",
      example: ["sortBy(['stern', 'bow'], len(#))", '["bow","stern"]'],
    },
    ['key: any', 'order?: string'],
    (items, body, order = 'asc') => sortByKeys(items, body, order),
  ),
  computing(
    {
      name: 'reduce',
      returns: 'any',
      summary: 'Folds the items into `#acc`, which starts as `initial` or the first item.',
      example: ['reduce(2..4, #acc * #, 10)', '240'],
    },
    ['next: any', 'initial?: any'],
    reduce,
  ),
];

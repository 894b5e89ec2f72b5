import { ValueError } from '../errors.ts';
import { defineBuiltin } from '../function.ts';
import { formatValue, joinWithinLimits, sortedEntries } from '../go/format.ts';
import { runeCount } from '../go/strings.ts';
import { checkDepth, spendItems, spendSteps } from '../limits.ts';
import { compare } from '../run/arithmetic.ts';
import { keyIn, lookUp, sliceOf } from '../run/members.ts';
import { equal } from '../run/operators.ts';
import { AnyDict, Dict, Time, itemsOf, numberOf, typeNameOf, type Value } from '../value.ts';

export function flatten(list: Value[], into: Value[] = [], depth = 0): Value[] {
  checkDepth(depth);
  spendSteps(list.length);
  for (const item of list) {
    const inner = itemsOf(item);
    if (inner === undefined) into.push(item);
    else flatten(inner, into, depth + 1);
  }
  return into;
}

/** A stable sort, by the keys' own order. */
export function sortByKeys(items: Value[], keyOf: (item: Value, index: number) => Value, order: Value): Value[] {
  if (order !== 'asc' && order !== 'desc') throw new ValueError("the order must be 'asc' or 'desc'");
  const sign = order === 'asc' ? 1 : -1;
  spendItems(items.length);
  const keyed = items.map((item, index) => ({ item, key: keyOf(item, index) }));
  return keyed.sort((a, b) => sign * compare(a.key, b.key)).map(({ item }) => item);
}

/** The same for any two values that are equal. */
function fingerprint(value: Value, depth = 0): string {
  checkDepth(depth);
  const parts = value instanceof Dict ? sortedEntries(value).flat() : itemsOf(value);
  if (parts !== undefined) return joinWithinLimits(parts, ',', (part) => fingerprint(part, depth + 1));
  const number = value instanceof Time ? value.unixNanos : numberOf(value);
  return number === undefined ? formatValue(value) : String(Number(number));
}

/** Only items that `printOf` makes the same are compared, which keeps the cost linear. */
export function distinct(
  items: Value[],
  printOf: (item: Value) => string,
  isSame: (a: Value, b: Value) => boolean,
): Value[] {
  const seen = new Map<string, Value[]>();
  return items.filter((item) => {
    const print = printOf(item);
    const alike = seen.get(print) ?? [];
    spendSteps(alike.length + 1);
    if (alike.some((other) => isSame(item, other))) return false;
    seen.set(print, [...alike, item]);
    return true;
  });
}

function lengthOf(value: Value): number {
  if (typeof value === 'string') return runeCount(value);
  if (value instanceof Dict) return value.size;
  if (Array.isArray(value) || value instanceof Uint8Array) return value.length;
  throw new ValueError(`${typeNameOf(value)} has no length`);
}

function fromPairs(pairs: Value[]): Dict {
  const map = new AnyDict();
  spendSteps(pairs.length);
  for (const pair of pairs) {
    if (!Array.isArray(pair) || pair.length !== 2)
      throw new ValueError('each pair must be a list of a key and a value');
    const [key = null, value = null] = pair;
    map.set(keyIn(map, key), value);
  }
  return map;
}

/** `first` and `last` never fail: what has no such item gives nil. */
const itemAt = (value: Value, index: bigint) =>
  value instanceof Dict && !(value instanceof AnyDict) ? null : (lookUp(value, index) ?? null);

/** Charges a new list to the memory budget. */
export function built(items: Value[]): Value[] {
  spendItems(items.length);
  return items;
}

export const collectionFunctions = [
  defineBuiltin({
    name: 'len',
    params: ['value: any'],
    returns: 'int',
    summary: 'How many items a list or map has, or how many code points a string has.',
    example: ["len('größe')", '5'],
    run: (value) => BigInt(lengthOf(value)),
  }),
  defineBuiltin({
    name: 'first',
    params: ['list: any'],
    returns: 'any',
    summary: 'The first item, or nil.',
    example: ['first([7, 8])', '7'],
    run: (list) => itemAt(list, 0n),
  }),
  defineBuiltin({
    name: 'last',
    params: ['list: any'],
    returns: 'any',
    summary: 'The last item, or nil.',
    example: ['last([7, 8])', '8'],
    run: (list) => itemAt(list, -1n),
  }),
  defineBuiltin({
    name: 'get',
    params: ['collection: any', 'key: any'],
    returns: 'any',
    summary: 'The item at an index or key, or nil when there is none.',
    example: ["get([7, 8], 5) ?? 'none'", 'none'],
    run: (collection, key) => lookUp(collection, key) ?? null,
  }),
  defineBuiltin({
    name: 'take',
    params: ['list: list', 'count: int'],
    returns: 'list',
    summary: 'At most the first `count` items.',
    example: ['take(5..9, 2)', '[5,6]'],
    run(list, count) {
      if (count < 0n) throw new ValueError(`cannot take ${count} items`);
      return sliceOf(list, 0n, count);
    },
  }),
  defineBuiltin({
    name: 'reverse',
    params: ['list: list'],
    returns: 'list',
    summary: 'The items, last first.',
    example: ['reverse(5..7)', '[7,6,5]'],
    run: (list) => built(list.toReversed()),
  }),
  defineBuiltin({
    name: 'uniq',
    params: ['list: list'],
    returns: 'list',
    summary: 'The items, without those equal to an earlier one.',
    example: ['uniq([4, 2, 4.0])', '[4,2]'],
    run: (list) => distinct(list, fingerprint, equal),
  }),
  defineBuiltin({
    name: 'concat',
    params: ['first: list', '...rest: list'],
    returns: 'list',
    summary: 'The items of several lists, in one.',
    example: ["concat(['-v'], ['-o', 'out'])", '["-v","-o","out"]'],
    run(first, rest) {
      spendItems(rest.reduce((total, list) => total + list.length, first.length));
      return first.concat(...rest);
    },
  }),
  defineBuiltin({
    name: 'flatten',
    params: ['list: list'],
    returns: 'list',
    summary: 'The items of nested lists, in one.',
    example: ['flatten([5, [6, [7]]])', '[5,6,7]'],
    run: (list) => built(flatten(list)),
  }),
  defineBuiltin({
    name: 'sort',
    params: ['list: list', 'order?: string'],
    returns: 'list',
    summary: "The items in order: `'asc'`, the default, or `'desc'`.",
    example: ["sort([6, 9, 2], 'desc')", '[9,6,2]'],
    run: (list, order = 'asc') => sortByKeys(list, (item) => item, order),
  }),
  defineBuiltin({
    name: 'keys',
    params: ['map: map'],
    returns: 'list',
    summary: 'The keys of a map, sorted.',
    example: ['keys({os: 1, arch: 2})', '["arch","os"]'],
    run: (map) => sortedEntries(map).map(([key]) => key),
  }),
  defineBuiltin({
    name: 'values',
    params: ['map: map'],
    returns: 'list',
    summary: 'The values of a map, in the order of its keys.',
    example: ['values({os: 1, arch: 2})', '[2,1]'],
    run: (map) => sortedEntries(map).map(([, value]) => value),
  }),
  defineBuiltin({
    name: 'toPairs',
    params: ['map: map'],
    returns: 'list',
    summary: 'A list of `[key, value]`, in the order of the keys.',
    example: ['toPairs({cpu: 2})', '[["cpu",2]]'],
    run: sortedEntries,
  }),
  defineBuiltin({
    name: 'fromPairs',
    params: ['pairs: list'],
    returns: 'map',
    summary: 'A map made from a list of `[key, value]`. It can be indexed, but not written as JSON.',
    example: ["fromPairs([['cpu', 2]]).cpu", '2'],
    run: fromPairs,
  }),
];

import { isList, isObject, type Json } from '../../manifests/index.ts';
import { ResourceFault } from './fault.ts';
import { childrenOf, jsonOf, memberOf, sortedEntries, textOf } from './values.ts';

/** One input, and any number of outputs. */
export type Filter = (input: Json) => readonly Json[];

export const isTrue = (value: Json): boolean => value !== null && value !== false;
const typeOf = (value: Json) => (value === null ? 'null' : isList(value) ? 'array' : typeof value);

export function cannot(verb: string, value: Json): never {
  throw new ResourceFault(`cannot ${verb} ${typeOf(value)}`);
}

export const itemsOf = (value: Json) =>
  typeof value === 'object' && value ? childrenOf(value) : cannot('iterate over', value);
const text = (value: Json) => (typeof value === 'string' ? value : cannot('read text from', value));

export function indexed(value: Json, key: Json): Json {
  if (isList(value) && typeof key === 'number') return value.at(key) ?? null;
  if (value === null || (isObject(value) && typeof key === 'string')) return memberOf(value, textOf(key)) ?? null;
  return cannot(`take ${jsonOf(key)} of`, value);
}

const RANKS = ['null', 'boolean', 'number', 'string', 'array', 'object'];

export function compare(a: Json, b: Json): number {
  if (typeOf(a) !== typeOf(b)) return RANKS.indexOf(typeOf(a)) - RANKS.indexOf(typeOf(b));
  if (isObject(a) && isObject(b)) {
    return compare(Object.keys(a).sort(), Object.keys(b).sort()) || compare(childrenOf(a), childrenOf(b));
  }
  if (!isList(a) || !isList(b)) return a === b || a === null || b === null ? 0 : a < b ? -1 : 1;
  return (
    a
      .slice(0, b.length)
      .map((item, at) => compare(item, b[at] ?? null))
      .find(Boolean) ?? a.length - b.length
  );
}

export function sum(a: Json, b: Json): Json {
  if (a === null || b === null) return a ?? b;
  if (typeof a === 'number' && typeof b === 'number') return a + b;
  if (typeof a === 'string' && typeof b === 'string') return a + b;
  if (isList(a) && isList(b)) return [...a, ...b];
  return isObject(a) && isObject(b) ? { ...a, ...b } : cannot(`add ${typeOf(b)} to`, a);
}

function parsed(value: Json): Json {
  try {
    return JSON.parse(text(value)) as Json;
  } catch {
    throw new ResourceFault('"fromjson" was given something that is not JSON');
  }
}

const sorted = (value: Json) => itemsOf(value).toSorted(compare);

/** Those that take no argument. */
export const PLAIN: ReadonlyMap<string, (input: Json) => Json> = new Map<string, (input: Json) => Json>([
  ['null', () => null],
  ['true', () => true],
  ['false', () => false],
  ['not', (input) => !isTrue(input)],
  ['type', typeOf],
  [
    'length',
    (input) =>
      typeof input === 'number'
        ? Math.abs(input)
        : (typeof input === 'string' ? Array.from(input) : itemsOf(input ?? [])).length,
  ],
  ['keys', (input) => (isObject(input) ? Object.keys(input).sort() : itemsOf(input).map((_, at) => at))],
  ['first', (input) => indexed(input, 0)],
  ['last', (input) => indexed(input, -1)],
  ['add', (input) => itemsOf(input).reduce(sum, null)],
  ['any', (input) => itemsOf(input).some(isTrue)],
  ['all', (input) => itemsOf(input).every(isTrue)],
  ['sort', sorted],
  ['min', (input) => sorted(input).at(0) ?? null],
  ['max', (input) => sorted(input).at(-1) ?? null],
  ['unique', (input) => [...new Map(sorted(input).map((item) => [jsonOf(item), item])).values()]],
  ['reverse', (input) => itemsOf(input).toReversed()],
  [
    'to_entries',
    (input) =>
      isObject(input)
        ? sortedEntries(input).map(([key, value]) => ({ key, value }))
        : cannot('list the entries of', input),
  ],
  ['tostring', textOf],
  [
    'tonumber',
    (input) => (typeof parsed(textOf(input)) === 'number' ? Number(input) : cannot('make a number of this', input)),
  ],
  ['tojson', jsonOf],
  ['fromjson', parsed],
  ['ascii_downcase', (input) => text(input).replace(/[A-Z]+/g, (letters) => letters.toLowerCase())],
  ['ascii_upcase', (input) => text(input).replace(/[a-z]+/g, (letters) => letters.toUpperCase())],
  ['@text', textOf],
  ['@json', jsonOf],
  ['@base64', (input) => Buffer.from(textOf(input)).toString('base64')],
  ['@base64d', (input) => Buffer.from(textOf(input), 'base64').toString()],
]);

type WithArgument = (input: Json, argument: Filter) => readonly Json[];
const byValue =
  (work: (input: Json, value: Json) => Json): WithArgument =>
  (input, argument) =>
    argument(input).map((value) => work(input, value));

export const WITH_ARGUMENT: ReadonlyMap<string, WithArgument> = new Map<string, WithArgument>([
  [
    'select',
    (input, test) =>
      test(input)
        .filter(isTrue)
        .map(() => input),
  ],
  ['map', (input, each) => [itemsOf(input).flatMap((item) => [...each(item)])]],
  ['first', (input, all) => all(input).slice(0, 1)],
  ['sort_by', (input, key) => [itemsOf(input).toSorted((a, b) => compare(key(a), key(b)))]],
  ['has', byValue((input, key) => (isList(input) ? input[Number(key)] : memberOf(input, text(key))) !== undefined)],
  [
    'join',
    byValue((input, glue) =>
      itemsOf(input)
        .map((item) => textOf(item ?? ''))
        .join(text(glue)),
    ),
  ],
  ['split', byValue((input, glue) => text(input).split(text(glue)))],
  ['startswith', byValue((input, start) => text(input).startsWith(text(start)))],
  ['endswith', byValue((input, end) => text(input).endsWith(text(end)))],
]);

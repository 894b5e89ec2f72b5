import { ValueError } from '../errors.ts';
import { defineFunction } from '../function.ts';
import { compareStrings } from '../go/strings.ts';
import { Dict, typeNameOf, typedList, type Value } from '../value.ts';
import { toText } from './cast.ts';

/** Go's order is random. This one is the same on every run. */
const sortedKeys = (map: Dict) => Array.from(map.keys(), toText).sort(compareStrings);

function dig(args: Value[]): Value {
  const [fallback = null, root = null] = args.slice(-2);
  const keys = args.slice(0, -2);
  if (keys.length === 0) throw new ValueError('takes one or more keys, a default and a map');
  const odd = keys.find((key) => typeof key !== 'string');
  if (odd !== undefined) throw new ValueError(`a key must be of type string, not ${typeNameOf(odd)}`);
  let found = root;
  for (const key of keys) {
    if (!(found instanceof Dict)) throw new ValueError(`cannot look up "${toText(key)}" in ${typeNameOf(found)}`);
    const next = found.get(key);
    if (next === undefined) return fallback;
    found = next;
  }
  return found;
}

export const mapFunctions = [
  defineFunction({
    name: 'dict',
    params: ['...keysAndValues: any'],
    returns: 'map',
    summary: 'A map from keys and values in turn.',
    example: ["sprig.dict('cpu', 2, 'gpu', 0)", '{"cpu":2,"gpu":0}'],
    run(args) {
      const map = new Dict();
      for (let index = 0; index < args.length; index += 2) {
        const [key = null, value = ''] = args.slice(index, index + 2);
        map.set(toText(key), value);
      }
      return map;
    },
  }),
  defineFunction({
    name: 'get',
    params: ['map: map', 'key: string'],
    returns: 'any',
    summary: "A key's value, or the empty string if it is missing.",
    example: ["sprig.get({cpu: 2}, 'cpu')", '2'],
    run: (map, key) => (map.has(key) ? (map.get(key) ?? null) : ''),
  }),
  defineFunction({
    name: 'dig',
    params: ['...keysDefaultMap: any'],
    returns: 'any',
    summary: 'Follows keys into nested maps. Takes the keys, then a default for when one is missing, then the map.',
    example: ["sprig.dig('limits', 'gpu', 0, {limits: {cpu: 2} })", '0'],
    subjectLast: true,
    run: dig,
  }),
  defineFunction({
    name: 'hasKey',
    params: ['map: map', 'key: string'],
    returns: 'bool',
    summary: 'Whether the map has the key.',
    example: ["sprig.hasKey({cpu: 2}, 'gpu')", 'false'],
    run: (map, key) => map.has(key),
  }),
  defineFunction({
    name: 'set',
    params: ['map: map', 'key: string', 'value: any'],
    returns: 'map',
    summary: 'Sets a key in the map itself, and returns the map.',
    example: ["sprig.set({cpu: 2}, 'gpu', 1)", '{"cpu":2,"gpu":1}'],
    impure: true,
    run: (map, key, value) => map.set(key, value),
  }),
  defineFunction({
    name: 'unset',
    params: ['map: map', 'key: string'],
    returns: 'map',
    summary: 'Removes a key from the map itself, and returns the map.',
    example: ["sprig.unset({cpu: 2, gpu: 1}, 'gpu')", '{"cpu":2}'],
    impure: true,
    run(map, key) {
      map.delete(key);
      return map;
    },
  }),
  defineFunction({
    name: 'keys',
    params: ['...maps: map'],
    returns: 'string[]',
    summary: "The keys of each map in turn, sorted. Argo's order is random.",
    example: ['sprig.keys({gpu: 1, cpu: 2})', '["cpu","gpu"]'],
    run: (maps) => typedList('string', maps.flatMap(sortedKeys)),
  }),
  defineFunction({
    name: 'values',
    params: ['map: map'],
    returns: 'list',
    summary: "The values, in the order of `keys`. Argo's order is random.",
    example: ['sprig.values({gpu: 1, cpu: 2})', '[2,1]'],
    run: (map) => sortedKeys(map).map((key) => map.get(key) ?? null),
  }),
  defineFunction({
    name: 'pluck',
    params: ['key: string', '...maps: map'],
    returns: 'list',
    summary: "A key's value in each map that has it.",
    example: ["sprig.pluck('cpu', {cpu: 2}, {gpu: 1}, {cpu: 4})", '[2,4]'],
    subjectLast: true,
    run: (key, maps) => maps.map((map) => map.get(key)).filter((value) => value !== undefined),
  }),
  defineFunction({
    name: 'pick',
    params: ['map: map', '...keys: string'],
    returns: 'map',
    summary: 'A new map with only these keys.',
    example: ["sprig.pick({cpu: 2, gpu: 1}, 'gpu')", '{"gpu":1}'],
    run: (map, keys) => new Dict(keys.filter((key) => map.has(key)).map((key) => [key, map.get(key) ?? null])),
  }),
  defineFunction({
    name: 'omit',
    params: ['map: map', '...keys: string'],
    returns: 'map',
    summary: 'A new map without these keys.',
    example: ["sprig.omit({cpu: 2, gpu: 1}, 'gpu')", '{"cpu":2}'],
    run(map, keys) {
      const copy = new Dict(map);
      for (const key of keys) copy.delete(key);
      return copy;
    },
  }),
];

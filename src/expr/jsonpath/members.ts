// Taking one step into a JSON value.
import { byteLength, compareStrings, excerpt } from '../go/strings.ts';
import { spendSteps } from '../limits.ts';
import { Dict, int64, typeNameOf, type Value } from '../value.ts';
import { numberOf } from './operators.ts';

/** Why a path leads nowhere. Not thrown, since wildcards and filters pass over thousands of these. */
export class Miss {
  readonly reason: string;

  constructor(reason: string) {
    this.reason = reason;
  }
}

export type Found = Value | Miss;

const needs = (what: string, value: Value): Miss => new Miss(`needs ${what}, and found ${typeNameOf(value)}`);

/** A list's items, or a map's values in the order of their keys. */
export function childrenOf(value: Value): Value[] | Miss {
  if (Array.isArray(value)) return value;
  if (!(value instanceof Dict)) return needs('a list or a map', value);
  const entries = [...value].sort(([a], [b]) => compareStrings(a as string, b as string));
  return entries.map(([, child]) => child);
}

export function memberOf(value: Value, key: Value): Found {
  if (typeof key === 'string') {
    if (!(value instanceof Dict)) return needs(`a map for the key ${excerpt(key)}`, value);
    return value.has(key) ? (value.get(key) ?? null) : new Miss(`found no key ${excerpt(key)}`);
  }
  const index = integerOf(key);
  if (index === undefined) return needs('a key or a whole index', key);
  if (!Array.isArray(value)) return needs(`a list for the index ${index}`, value);
  const item = value.at(index);
  return item === undefined ? new Miss(`found no index ${index} in a list of ${value.length}`) : item;
}

/** The members that exist, in the order asked for. */
export function membersOf(value: Value, keys: Value[]): Value[] | Miss {
  spendSteps(keys.length);
  const byName = keys.every((key) => typeof key === 'string');
  if (!byName && keys.some((key) => integerOf(key) === undefined)) return new Miss('needs all keys or all indexes');
  if (byName ? !(value instanceof Dict) : !Array.isArray(value)) return needs(byName ? 'a map' : 'a list', value);
  return keys.map((key) => memberOf(value, key)).filter((found): found is Value => !(found instanceof Miss));
}

/** A negative step walks the same stretch from its far end; the bounds don't change places as they do in Python. */
export function sliceOf(value: Value, bounds: (Value | undefined)[]): Value[] | Miss {
  if (!Array.isArray(value)) return needs('a list to slice', value);
  const odd = bounds.find((bound) => bound !== undefined && integerOf(bound) === undefined);
  if (odd !== undefined) return needs('whole numbers in a slice', odd);
  const [start, end, step = 1] = bounds.map((bound) => integerOf(bound ?? null));
  if (step === 0) return new Miss('has a slice with a step of 0');
  const stretch = value.slice(start, end);
  spendSteps(stretch.length);
  return (step < 0 ? stretch.reverse() : stretch).filter((_, index) => index % step === 0);
}

/** A key named `length` wins over the size of its map. */
export function lengthOf(value: Value): Found {
  if (value instanceof Dict) return value.has('length') ? memberOf(value, 'length') : int64(BigInt(value.size));
  if (Array.isArray(value)) return int64(BigInt(value.length));
  return typeof value === 'string' ? int64(BigInt(byteLength(value))) : needs('something with a length', value);
}

export function integerOf(value: Value): number | undefined {
  const number = numberOf(value);
  return Number.isInteger(number) ? number : undefined;
}

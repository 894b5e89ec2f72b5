// Reaching into values: `a.b`, `a[i]` and `a[i:j]`.
import { ValueError } from '../errors.ts';
import { formatValue } from '../go/format.ts';
import { byteLength, excerpt, sliceBytes, toBytes } from '../go/strings.ts';
import { spendOnScan, spendSteps } from '../limits.ts';
import { AnyDict, byteOf, Dict, itemsOf, StringDict, Struct, typedLike, typeNameOf } from '../value.ts';
import type { Value } from '../value.ts';
import { wholeNumberOf } from './arithmetic.ts';
import { boundMethod, unknownMember } from './methods.ts';

/** What groupBy gives. A missing key reads as Go's nil slice, which is both empty and nil. */
export class Groups extends AnyDict {}

const NO_GROUP: Value[] = [];

export const isNil = (value: Value): boolean => value === null || value === NO_GROUP;

const objectKeys = new WeakMap<Dict, Map<string, Value>>();

/** The key under which `map` holds, or would hold, `key`. Equal times and sized ints must find each other. */
export function keyIn(map: Dict, key: Value): Value {
  if (!(map instanceof AnyDict)) return stringKey(key);
  if (typeof key !== 'object' || key === null) return key;
  if (key instanceof Dict || itemsOf(key) !== undefined) throw new ValueError(`a ${typeNameOf(key)} cannot be a key`);
  const known = objectKeys.get(map) ?? new Map<string, Value>();
  const spelling = `${typeNameOf(key)} ${formatValue(key)}`;
  const first = known.get(spelling) ?? key;
  objectKeys.set(map, known.set(spelling, first));
  return first;
}

export function stringKey(key: Value): string {
  if (typeof key === 'string' || key === null) return key ?? '';
  throw new ValueError(`the keys of this map are strings, not ${typeNameOf(key)}`, 'convert the key with string(…)');
}

/** Undefined when there is no such member. Negative indexes count from the end. */
export function lookUp(object: Value, key: Value): Value | undefined {
  if (object instanceof Dict) return object.get(keyIn(object, key));
  if (Array.isArray(object)) return object.at(indexOf(object, key));
  if (typeof object === 'string' || object instanceof Uint8Array) {
    if (typeof object === 'string') spendOnScan(object);
    const byte = (typeof object === 'string' ? toBytes(object) : object).at(indexOf(object, key));
    return byte === undefined ? undefined : byteOf(byte);
  }
  if (typeof key !== 'string') return undefined;
  return object instanceof Struct ? object.member(key) : boundMethod(object, key);
}

function indexOf(object: Value, key: Value): number {
  if (typeof key === 'string') throw unknownMember(typeNameOf(object), key);
  return Number(wholeNumberOf(key, 'an index'));
}

export function memberOf(object: Value, key: Value): Value {
  const member = lookUp(object, key);
  if (member !== undefined) return member;
  if (object instanceof Dict) return object instanceof StringDict ? '' : object instanceof Groups ? NO_GROUP : null;
  const shown = typeof key === 'string' ? excerpt(key) : formatValue(key);
  if (object === null) throw new ValueError(`cannot read ${shown} of nil`, 'write ?. where a value may be absent');
  const length = lengthOf(object);
  if (length === undefined) throw unknownMember(typeNameOf(object), formatValue(key));
  throw new ValueError(`index ${shown} is out of range: the length is ${length}`, 'get(list, index) gives nil instead');
}

function lengthOf(value: Value): number | undefined {
  if (typeof value === 'string') return byteLength(value);
  return Array.isArray(value) || value instanceof Uint8Array ? value.length : undefined;
}

/** Strings are cut by bytes. Bounds out of range are moved in. */
export function sliceOf(object: Value, from: Value | undefined, to: Value | undefined): Value {
  const [start = 0, end] = [from, to].map((bound) =>
    bound === undefined ? undefined : Number(wholeNumberOf(bound, 'each end of a slice')),
  );
  if (object instanceof Uint8Array) return object.subarray(start, end);
  if (typeof object === 'string') {
    spendOnScan(object);
    return sliceBytes(object, start, end);
  }
  if (!Array.isArray(object)) throw new ValueError(`cannot slice ${typeNameOf(object)}`);
  const items = object.slice(start, end);
  spendSteps(items.length);
  return typedLike(object, items);
}

import { didYouMean } from '../../manifests/index.ts';
import { aValueOf } from '../schema/params.ts';
import type { Selector } from './match.ts';
import { problem, stringValue, typeOf, type Fragments, type Problem, type Value } from './value.ts';

/** Applies `[*]`, `[INDEX]` or `.KEY` to a value. */
export function select(value: Value, selector: Selector): Value | Problem {
  const type = typeOf(value);
  if (selector === 'all') {
    return type === 'string' ? problem('this is a string, so it has no items', 'leave "[*]" out') : value;
  }
  const wanted = 'index' in selector ? 'array' : 'object';
  if (type !== undefined && type !== wanted) return problem(`this is ${aValueOf(type)}, not ${aValueOf(wanted)}`);
  if (value.type === 'array' && 'index' in selector) return item(value.items, selector.index);
  if (value.type === 'object' && 'key' in selector) {
    const text = value.entries.get(selector.key);
    return text ? { type: 'string', text } : noKey(selector.key, value.entries.keys());
  }
  const { keys, output } = value.type === 'opaque' ? value : {};
  if ('key' in selector && keys && !keys.includes(selector.key)) return noKey(selector.key, keys);
  return stringValue(output && { ...output, select: ['key' in selector ? selector.key : selector.index] });
}

function item(items: readonly Fragments[], index: number): Value | Problem {
  const spreadAt = items.findIndex(([first]) => typeof first === 'object' && first.kind === 'output' && first.spread);
  if (spreadAt >= 0 && spreadAt <= index) return problem("this array takes in a step's array, so it can't be indexed");
  const text = items[index];
  return text ? { type: 'string', text } : problem(`there is no item ${index} in an array of ${items.length}`);
}

function noKey(key: string, keys: Iterable<string>): Problem {
  return problem(`the object has no key "${key}"`, didYouMean(key, keys));
}

import { checkDepth, spendSteps } from '../limits.ts';
import { Dict, Duration, SizedInt, Struct, Time, goTypeOf, type Value } from '../value.ts';

/** `reflect.DeepEqual`: the types must be the same all the way down, so 1 is not 1.0. */
export const deepEqual = (a: Value, b: Value): boolean => same(a, b, 0);

function same(a: Value, b: Value, depth: number): boolean {
  if (a === b) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || goTypeOf(a) !== goTypeOf(b)) return false;
  checkDepth(depth);
  if (Array.isArray(a) && Array.isArray(b)) {
    spendSteps(a.length);
    return a.length === b.length && a.every((item, index) => same(item, b[index] ?? null, depth + 1));
  }
  if (a instanceof Dict && b instanceof Dict) {
    spendSteps(a.size);
    return a.size === b.size && [...a].every(([key, item]) => b.has(key) && same(item, b.get(key) ?? null, depth + 1));
  }
  return sameLeaf(a, b);
}

function sameLeaf(a: Value, b: Value): boolean {
  if (a instanceof Uint8Array && b instanceof Uint8Array) return Buffer.compare(a, b) === 0;
  if (a instanceof SizedInt && b instanceof SizedInt) return a.value === b.value;
  if (a instanceof Duration && b instanceof Duration) return a.nanos === b.nanos;
  if (a instanceof Time && b instanceof Time) return a.unixNanos === b.unixNanos && a.zone.name === b.zone.name;
  return a instanceof Struct && b instanceof Struct && a.format() === b.format();
}

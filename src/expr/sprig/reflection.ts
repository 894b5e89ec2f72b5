import { defineFunction } from '../function.ts';
import { deepEqual } from '../go/equal.ts';
import { Dict, Duration, Func, SizedInt, goTypeOf, type Value } from '../value.ts';

function kindOf(value: Value): string {
  if (value === null) return 'invalid';
  if (typeof value !== 'object') return goTypeOf(value);
  if (Array.isArray(value) || value instanceof Uint8Array) return 'slice';
  if (value instanceof Dict) return 'map';
  if (value instanceof Duration) return 'int64';
  if (value instanceof SizedInt) return value.kind.startsWith('time.') ? 'int' : value.kind;
  if (value instanceof Func) return 'func';
  return goTypeOf(value).startsWith('*') ? 'ptr' : 'struct';
}

export const reflectionFunctions = [
  defineFunction({
    name: 'typeOf',
    params: ['value: any'],
    returns: 'string',
    summary: "Go's name for the value's type.",
    example: ['sprig.typeOf(1.5)', 'float64'],
    run: goTypeOf,
  }),
  defineFunction({
    name: 'typeIs',
    params: ['type: string', 'value: any'],
    returns: 'bool',
    summary: 'Whether `typeOf` gives this name.',
    example: ["sprig.typeIs('int', '7')", 'false'],
    subjectLast: true,
    run: (type, value) => goTypeOf(value) === type,
  }),
  defineFunction({
    name: 'typeIsLike',
    params: ['type: string', 'value: any'],
    returns: 'bool',
    summary: 'Like `typeIs`, and also true for a pointer to the type.',
    example: ["sprig.typeIsLike('semver.Version', sprig.semver('1.0'))", 'true'],
    subjectLast: true,
    run: (type, value) => [type, `*${type}`].includes(goTypeOf(value)),
  }),
  defineFunction({
    name: 'kindOf',
    params: ['value: any'],
    returns: 'string',
    summary: "Go's name for the value's kind: `slice` for every list, `map` for every map, `invalid` for nil.",
    example: ["sprig.kindOf(['a'])", 'slice'],
    run: kindOf,
  }),
  defineFunction({
    name: 'kindIs',
    params: ['kind: string', 'value: any'],
    returns: 'bool',
    summary: 'Whether `kindOf` gives this name.',
    example: ["sprig.kindIs('map', {cpu: 2})", 'true'],
    subjectLast: true,
    run: (kind, value) => kindOf(value) === kind,
  }),
  defineFunction({
    name: 'deepEqual',
    params: ['a: any', 'b: any'],
    returns: 'bool',
    summary: 'Whether two values have the same types and contents at every depth.',
    example: ['sprig.deepEqual([1, 2], [1, 2.0])', 'false'],
    run: (a, b) => deepEqual(a, b),
  }),
];

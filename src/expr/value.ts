// The values that expressions compute with: Go's, as far as an expression can tell them apart.

/**
 * `bigint` is Go's wrapping 64-bit `int` and `number` is `float64`. A string holds Go's bytes: a byte that is not part
 * of valid UTF-8 is kept as a lone surrogate (see go/strings.ts).
 */
export type Value =
  null | boolean | bigint | number | string | Value[] | Dict | Uint8Array | SizedInt | Duration | Time | Struct | Func;

/** `map[string]any`, unless it is one of the two subclasses. */
export class Dict extends Map<Value, Value> {}

/** `map[string]string`: a missing key reads as the empty string. */
export class StringDict extends Dict {}

/** `map[any]any`, from groupBy and fromPairs: its keys may be of any scalar type. */
export class AnyDict extends Dict {}

export type IntKind = 'int64' | 'uint8' | 'uint64' | 'time.Month' | 'time.Weekday';

/** An integer of a Go type other than `int`. Arithmetic makes it an `int`; a typed parameter does not. */
export class SizedInt {
  readonly kind: IntKind;
  readonly value: bigint;

  constructor(kind: IntKind, value: bigint) {
    this.kind = kind;
    this.value = value;
  }
}

export class Duration {
  readonly nanos: bigint;

  constructor(nanos: bigint) {
    this.nanos = wrap(nanos);
  }
}

/** What the clocks of a place show at an instant. */
export interface Zone {
  readonly name: string;
  at(unixSeconds: number): { readonly offsetSeconds: number; readonly abbreviation: string };
}

export class Time {
  /** Not limited to 64 bits: Go's zero time is in year 1. */
  readonly unixNanos: bigint;
  readonly zone: Zone;

  constructor(unixNanos: bigint, zone: Zone) {
    this.unixNanos = unixNanos;
    this.zone = zone;
  }
}

/** Any other Go value with fields or methods: a time zone, a version, a certificate. */
export abstract class Struct {
  /** Go's name for the type, such as `*semver.Version`. */
  abstract readonly typeName: string;
  /** A field, or a method as a `Func`; undefined when there is none of that name. */
  abstract member(name: string): Value | undefined;
  /** The text in Go's default format. */
  abstract format(): string;
  /** The value that stands for this one in JSON. Its maps are written in their own order, as fields are. */
  abstract toJson(): Value;
}

/** A function as a value: a method bound to its receiver, or `sprig.trim` not yet called. */
export class Func {
  readonly name: string;
  readonly call: (args: Value[]) => Value;

  constructor(name: string, call: (args: Value[]) => Value) {
    this.name = name;
    this.call = call;
  }
}

/** Wraps around as Go's 64-bit integers do. */
export const wrap = (value: bigint): bigint => BigInt.asIntN(64, value);

/** Stops at the ends of Go's 64-bit integers instead. */
export function saturate(value: bigint): bigint {
  if (wrap(value) === value) return value;
  return value < 0n ? -(2n ** 63n) : 2n ** 63n - 1n;
}

export const int64 = (value: bigint): SizedInt => new SizedInt('int64', wrap(value));

/** Go's `int(x)` on amd64: towards zero, and the smallest int for whatever does not fit. */
export function truncate(value: number): bigint {
  return Math.abs(value) < 2 ** 63 ? BigInt(Math.trunc(value)) : -(2n ** 63n);
}

const elementTypes = new WeakMap<Value[], string>();

/** Marks a list as `[]string`, `[]int` and so on, rather than `[]any`. Only deep equality and type names can tell. */
export function typedList<T extends Value>(elementType: string, items: T[]): T[] {
  elementTypes.set(items, elementType);
  return items;
}

/** Gives `items` the element type of the list that they came from. */
export function typedLike(original: Value[], items: Value[]): Value[] {
  const elementType = elementTypeOf(original);
  return elementType === undefined ? items : typedList(elementType, items);
}

/** The element type given to `typedList`, if any. */
export const elementTypeOf = (list: Value[]): string | undefined => elementTypes.get(list);

/** Months and weekdays are not numbers until `int` converts them. */
export function numberOf(value: Value): bigint | number | undefined {
  if (typeof value === 'bigint' || typeof value === 'number') return value;
  return value instanceof SizedInt && !value.kind.startsWith('time.') ? wrap(value.value) : undefined;
}

export const byteOf = (byte: number): SizedInt => new SizedInt('uint8', BigInt(byte));

/** The items of a list, or of bytes. */
export function itemsOf(value: Value): Value[] | undefined {
  if (Array.isArray(value)) return value;
  return value instanceof Uint8Array ? typedList('uint8', Array.from(value, byteOf)) : undefined;
}

/** The type as Go's `%T` spells it. */
export function goTypeOf(value: Value): string {
  if (value === null) return '<nil>';
  if (Array.isArray(value)) return `[]${elementTypeOf(value) ?? 'interface {}'}`;
  if (value instanceof StringDict) return 'map[string]string';
  if (value instanceof AnyDict) return 'map[interface {}]interface {}';
  if (value instanceof Dict) return 'map[string]interface {}';
  if (value instanceof Uint8Array) return '[]uint8';
  if (value instanceof Duration) return 'time.Duration';
  if (value instanceof Time) return 'time.Time';
  return typeof value === 'number' ? 'float64' : typeNameOf(value);
}

/** The type as messages and signatures spell it. */
export function typeNameOf(value: Value): string {
  if (typeof value === 'string') return 'string';
  if (typeof value === 'bigint') return 'int';
  if (typeof value === 'number') return 'float';
  if (typeof value === 'boolean') return 'bool';
  if (value === null) return 'nil';
  if (Array.isArray(value)) return 'list';
  if (value instanceof Dict) return 'map';
  if (value instanceof SizedInt) return value.kind;
  if (value instanceof Duration) return 'duration';
  if (value instanceof Time) return 'time';
  if (value instanceof Uint8Array) return 'bytes';
  return value instanceof Func ? 'func' : value.typeName;
}

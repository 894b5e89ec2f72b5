// What the checker knows of a value before there is one.
import type { ResultType } from '../function.ts';
import type { MethodResult } from '../run/methods.ts';
import { Branch, type Place } from '../run/scope.ts';
import { Dict } from '../value.ts';

export type Kind = MethodResult | 'nil' | 'list' | 'map' | 'func';

export interface Type {
  readonly kind: Kind;
  /** A list's items, or a map's values. */
  readonly element?: Type;
  /** A Go slice of one type, such as `[]string`, whose element type outlives `first` and `take`. */
  readonly uniform?: boolean;
  /** A map whose keys need not be strings. */
  readonly anyKeys?: boolean;
}

export const ANY: Type = { kind: 'any' };
export const BOOL: Type = { kind: 'bool' };
export const INT: Type = { kind: 'int' };
export const FLOAT: Type = { kind: 'float' };
export const STRING: Type = { kind: 'string' };

export const listOf = (element: Type): Type => ({ kind: 'list', element });
export const elementOf = (type: Type): Type => type.element ?? ANY;
export const isNumber = ({ kind }: Type): boolean => kind === 'int' || kind === 'float';

/** Whether a value of this type could be of one of these kinds. */
export const mayBe = ({ kind }: Type, ...kinds: Kind[]): boolean => kind === 'any' || kinds.includes(kind);

export function typeOfResult(result: ResultType): Type {
  if (result === 'string[]') return { kind: 'list', element: STRING, uniform: true };
  if (result === 'int[]' || result === 'bytes') return { kind: 'list', element: INT, uniform: true };
  if (result === 'int64' || result === 'uint32') return INT;
  return result === 'number' ? ANY : { kind: result };
}

export function typeOfPlace(place: Place): Type {
  if (typeof place === 'string') return STRING;
  if (typeof place === 'bigint') return INT;
  if (typeof place === 'number') return FLOAT;
  if (typeof place === 'boolean') return BOOL;
  if (place === null) return { kind: 'nil' };
  if (place instanceof Branch || place instanceof Dict) return { kind: 'map' };
  if (place instanceof Uint8Array) return typeOfResult('bytes');
  return Array.isArray(place) ? listOf(ANY) : ANY;
}

/** The type of a value that comes from one of two places. */
export function either(a: Type, b: Type): Type {
  if (a.kind === 'nil' || b.kind === 'nil') return a.kind === 'nil' ? b : a;
  if (a.kind !== b.kind || a.uniform !== b.uniform || a.anyKeys !== b.anyKeys) return ANY;
  return elementOf(a).kind === elementOf(b).kind ? a : { kind: a.kind };
}

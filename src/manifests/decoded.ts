import type { Mapping } from './nodes.ts';
import type { Span } from './source.ts';
import { Text } from './text.ts';

/** A symbol, so that spreading a decoded object keeps its origin while listing its fields doesn't show it. */
export const ORIGIN = Symbol('origin');

export interface Located {
  readonly [ORIGIN]: Mapping;
}

/** Where a decoded object stands or, if it has that field, where the field's key does. */
export function spanOf(object: Located, field?: string): Span {
  const origin = object[ORIGIN];
  const first = origin.entries.values().next().value;
  return (field === undefined ? undefined : origin.entries.get(field)?.key) ?? first?.key ?? origin;
}

/** A decoded value with each `Text` replaced by an `S`. */
export type Resolved<T, S = string> = T extends Text
  ? S
  : T extends ReadonlyMap<string, infer Value>
    ? ReadonlyMap<string, Resolved<Value, S>>
    : T extends readonly (infer Item)[]
      ? readonly Resolved<Item, S>[]
      : T extends object
        ? { readonly [Key in keyof T]: Key extends typeof ORIGIN ? T[Key] : Resolved<T[Key], S> }
        : T;

/** Replaces every `Text` in a decoded value, however deep, so that no field can be forgotten. */
export function mapTexts<T, S>(value: T, replace: (text: Text) => S): Resolved<T, S> {
  const visit = (part: unknown): unknown => {
    if (part instanceof Text) return replace(part);
    if (typeof part !== 'object' || part === null) return part;
    if (Array.isArray(part)) return part.map(visit);
    if (part instanceof Map) return new Map([...part].map(([key, item]) => [key, visit(item)]));
    const copy: Record<string, unknown> = { ...part };
    for (const key of Object.keys(copy)) copy[key] = visit(copy[key]);
    return copy;
  };
  return visit(value) as Resolved<T, S>;
}

/** Every instance of a class in a decoded value, however deep. */
export function instancesIn<T>(value: unknown, type: new (...parts: never[]) => T): T[] {
  const found: T[] = [];
  const visit = (part: unknown): void => {
    if (part instanceof type) found.push(part);
    else if (part instanceof Map) part.forEach(visit);
    else if (typeof part === 'object' && part !== null && !(part instanceof Text)) Object.values(part).forEach(visit);
  };
  visit(value);
  return found;
}

export function textsIn(value: unknown): Text[] {
  return instancesIn(value, Text);
}

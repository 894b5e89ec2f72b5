// Reading JSON that someone else wrote: a field of the wrong type counts as missing.
import type { Json, JsonObject } from './nodes.ts';

export const isList = (value: Json | undefined): value is readonly Json[] => Array.isArray(value);

export const isObject = (value: Json | undefined): value is JsonObject =>
  typeof value === 'object' && value !== null && !isList(value);

export function valueAt(json: unknown, ...path: readonly (string | number)[]): Json | undefined {
  return path.reduce<Json | undefined>(
    (value, key) =>
      typeof value === 'object' && value && Object.hasOwn(value, key) ? (value as JsonObject)[key] : undefined,
    json as Json | undefined,
  );
}

/** Empty text counts as missing too. */
export function textAt(json: unknown, ...path: readonly string[]): string | undefined {
  const value = valueAt(json, ...path);
  return typeof value === 'string' && value !== '' ? value : undefined;
}

export function listAt(json: unknown, ...path: readonly string[]): readonly Json[] {
  const value = valueAt(json, ...path);
  return isList(value) ? value : [];
}

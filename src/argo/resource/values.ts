import { isList, isObject, type Json, type JsonObject } from '../../manifests/index.ts';

export function memberOf(value: Json | undefined, key: string): Json | undefined {
  return isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;
}

/** Go keeps no order of keys, and gives them sorted. */
export function sortedEntries(object: JsonObject): [string, Json][] {
  return Object.keys(object)
    .sort()
    .map((key) => [key, object[key] ?? null]);
}

export function childrenOf(value: Json): readonly Json[] {
  return isList(value) ? value : isObject(value) ? sortedEntries(value).map(([, child]) => child) : [];
}

export function jsonOf(value: Json): string {
  if (isList(value)) return `[${value.map(jsonOf).join()}]`;
  if (!isObject(value)) return JSON.stringify(value);
  return `{${sortedEntries(value)
    .map(([key, child]) => `${JSON.stringify(key)}:${jsonOf(child)}`)
    .join()}}`;
}

/** Text as it is, and anything else as JSON. */
export const textOf = (value: Json): string => (typeof value === 'string' ? value : jsonOf(value));

// Reading JSON that a caller wrote, of which nothing can be assumed.
import { isList, isObject, type Json, type JsonObject } from '../manifests/index.ts';
import { Refusal } from './refusal.ts';

// Each of these takes a field that is absent or null for an empty one, as Go does, and refuses one of another type.

export function objectAt(parent: JsonObject, key: string): JsonObject {
  const value = parent[key] ?? {};
  return isObject(value) ? value : wrongType(key, 'an object');
}

export function listAt(parent: JsonObject, key: string): readonly Json[] {
  const value = parent[key] ?? [];
  return isList(value) ? value : wrongType(key, 'a list');
}

export function objectsAt(parent: JsonObject, key: string): JsonObject[] {
  return listAt(parent, key).map((item) => (isObject(item) ? item : wrongType(key, 'a list of objects')));
}

export function textAt(parent: JsonObject, key: string): string {
  const value = parent[key] ?? '';
  return typeof value === 'string' ? value : wrongType(key, 'a string');
}

export function flagAt(parent: JsonObject, key: string): boolean {
  const value = parent[key] ?? false;
  return typeof value === 'boolean' ? value : wrongType(key, 'true or false');
}

/** Reads `NAME=VALUE`s. */
export function pairsOf(written: readonly Json[], what: string): Map<string, string> {
  return new Map(
    written.map((pair) => {
      const [, name, value = ''] = (typeof pair === 'string' && /^([^=]+)=(.*)$/s.exec(pair)) || [];
      if (name === undefined) throw new Refusal('invalid', `each of "${what}" must be written NAME=VALUE`);
      return [name, value];
    }),
  );
}

/** Reads the `values` that the page's forms send. */
export function valuesIn(body: JsonObject): Map<string, string> {
  return new Map(objectsAt(body, 'values').map((each) => [textAt(each, 'name'), textAt(each, 'value')]));
}

export function withMetadata(resource: JsonObject, changes: JsonObject): JsonObject {
  return { ...resource, metadata: { ...objectAt(resource, 'metadata'), ...changes } };
}

function wrongType(key: string, wanted: string): never {
  throw new Refusal('invalid', `"${key}" must be ${wanted}`);
}

// The `fields` parameter: dotted paths to keep or, after a leading dash, to leave out. Lists are looked through.
import { isList, isObject, type Json, type JsonObject } from '../../manifests/index.ts';

/** For the part of a response that stands at `prefix`, such as `items.`. */
export function fieldPicker(fields = '', prefix = ''): (value: JsonObject) => JsonObject {
  if (fields === '') return (value) => value;
  const excludes = fields.startsWith('-');
  const written = fields.replace(/^-/, '').split(',');
  if (written.some((path) => prefix.startsWith(`${path}.`))) return (value) => (excludes ? {} : value);
  const paths = written.filter((path) => path.startsWith(prefix)).map((path) => path.slice(prefix.length).split('.'));
  return (value) => pickFrom(value, paths, excludes);
}

function pickFrom(object: JsonObject, paths: readonly (readonly string[])[], excludes: boolean): JsonObject {
  const entries = Object.entries(object).flatMap(([key, value]): [string, Json | undefined][] => {
    const inner = paths.filter(([first]) => first === key).map((path) => path.slice(1));
    if (inner.length === 0) return excludes ? [[key, value]] : [];
    if (inner.some((path) => path.length === 0)) return excludes ? [] : [[key, value]];
    const within = (item: Json): Json => (isObject(item) ? pickFrom(item, inner, excludes) : item);
    return [[key, isList(value) ? value.map(within) : value && within(value)]];
  });
  return Object.fromEntries(entries);
}

import { isList, isObject, valueAt, type Json } from '../../manifests/index.ts';

type Path = readonly (string | number)[];

/** A copy with the value set or, given none, left out. */
export function withValue(root: Json | undefined, [key, ...deeper]: Path, value: Json | undefined): Json | undefined {
  if (key === undefined) return value;
  const inner = withValue(valueAt(root, key), deeper, value);
  if (isList(root)) return root.map((item, index) => (index === key ? (inner ?? null) : item));
  const entries = Object.entries({ ...(isObject(root) && root), [key]: inner });
  return Object.fromEntries(entries.filter(([, member]) => member !== undefined));
}

/** Each is a place, and its new value unless it is to be left out. */
export type Difference = readonly (readonly [Path, Json?])[];

export function difference(from: Json | undefined, to: Json | undefined, path: Path = []): Difference {
  const isAlike = isList(from) && isList(to) ? from.length === to.length : isObject(from) && isObject(to);
  if (!isAlike) return from === to ? [] : [to === undefined ? [path] : [path, to]];
  const keys = isList(to) ? [...to.keys()] : [...new Set([from, to].flatMap((each) => Object.keys(each ?? {})))];
  return keys.flatMap((key) => difference(valueAt(from, key), valueAt(to, key), [...path, key]));
}

/** The same text, whatever the order of keys. */
export function canonical(value: Json | undefined): string {
  return JSON.stringify(value ?? null, (_, part: Json) =>
    isObject(part) ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1))) : part,
  );
}

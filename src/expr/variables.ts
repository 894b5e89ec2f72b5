// What the host gives an expression, and gets back.

/** `bigint` is an int, `number` a float and `Date` a time. */
export type Data =
  null | boolean | bigint | number | string | Date | readonly Data[] | { readonly [key: string]: Data };

/**
 * Variables by dotted name, which expressions see as nested maps. A name that has children loses its own value.
 * Only what an expression reads is asked for.
 */
export interface Variables {
  /** Undefined when there is no such variable. */
  get(name: string): Data | undefined;
  /** The segments that can follow `prefix`, or the roots for ''. Often only the first is taken, so be lazy. */
  children(prefix: string): Iterable<string>;
}

export function flatVariables(values: Readonly<Record<string, Data>> | Map<string, Data>): Variables {
  const byName = values instanceof Map ? values : new Map(Object.entries(values));
  const children = new Map<string, Set<string>>();
  for (const name of byName.keys()) {
    let prefix = '';
    for (const segment of name.split('.')) {
      children.set(prefix, (children.get(prefix) ?? new Set<string>()).add(segment));
      prefix = childName(prefix, segment);
    }
  }
  return { get: (name) => byName.get(name), children: (prefix) => children.get(prefix) ?? [] };
}

export const childName = (prefix: string, segment: string): string =>
  prefix === '' ? segment : `${prefix}.${segment}`;

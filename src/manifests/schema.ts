// Schemas turn nodes into typed values whose strings keep their spans. They report every fault and recover
// where they can, so that later checks still run and one slip doesn't cause a cascade.
import { didYouMean, nearest } from '../text/index.ts';
import { ORIGIN, spanOf, type Located } from './decoded.ts';
import type { Report } from './diagnostics.ts';
import { isScalar, type Node } from './nodes.ts';
import { Text } from './text.ts';

/** Gives undefined after reporting why. `field` names the value in messages. */
export interface Schema<T> {
  (node: Node, report: Report, field: string): T | undefined;
  /** For editors. Left out, any value will do. */
  readonly shape?: Shape;
}
export type Infer<S> = S extends Schema<infer T> ? T : never;

export type Shape =
  | { readonly kind: 'scalar'; readonly types: readonly ('string' | 'number' | 'integer' | 'boolean')[] }
  | { readonly kind: 'choice'; readonly choices: readonly string[] }
  | { readonly kind: 'list'; readonly item: Schema<unknown> }
  | { readonly kind: 'dictionary'; readonly value: Schema<unknown> }
  | { readonly kind: 'object'; readonly fields: Fields; readonly required: readonly string[] }
  | { readonly kind: 'like'; readonly schema: () => Schema<unknown> }
  | { readonly kind: 'either'; readonly schemas: () => readonly Schema<unknown>[] };

export function shaped<T>(shape: Shape | undefined, decode: Schema<T>): Schema<T> {
  return Object.assign(decode, { shape });
}

/** For a schema written by hand around another: it takes the values that `inner` does. */
export function like<T>(inner: Schema<unknown>, decode: Schema<T>): Schema<T> {
  return shaped(inner.shape, decode);
}

const DESCRIPTIONS = {
  string: 'text',
  number: 'a number',
  boolean: 'true or false',
  null: 'empty',
  sequence: 'a list',
  mapping: 'a mapping',
} as const;

function mismatch(node: Node, report: Report, field: string, wanted: string): undefined {
  const hint = node.kind === 'mapping' && wanted === 'a list' ? 'start each item with "- "' : undefined;
  report.error('wrong-type', node, `${field} must be ${wanted}, but is ${DESCRIPTIONS[node.kind]}`, hint);
  return undefined;
}

/** Text, or a number or boolean as the text that Kubernetes makes of it. */
export const scalarText: Schema<Text> = shaped(
  { kind: 'scalar', types: ['string', 'number', 'boolean'] },
  (node, report, field) =>
    isScalar(node) && node.kind !== 'null'
      ? new Text(node.text, node, node.kind === 'string')
      : mismatch(node, report, field, 'text'),
);

export const text: Schema<Text> = shaped({ kind: 'scalar', types: ['string'] }, (node, report, field) => {
  if (node.kind === 'number' || node.kind === 'boolean') {
    const written = node.source.text.slice(node.start, node.end).trim();
    const read = node.kind === 'number' ? 'a number' : node.text;
    report.error(
      'unquoted-text',
      node,
      `${field} must be text, but YAML reads this as ${read}`,
      `quote it: "${written}"`,
    );
  }
  return scalarText(node, report, field);
});

/** Text in which no reference is looked for, such as a description. */
export const prose: Schema<string> = like(scalarText, (node, report, field) => scalarText(node, report, field)?.value);

export const integer: Schema<number> = shaped({ kind: 'scalar', types: ['integer'] }, (node, report, field) =>
  node.kind === 'number' && Number.isInteger(Number(node.text))
    ? Number(node.text)
    : mismatch(node, report, field, 'a whole number'),
);

export const count: Schema<number> = like(integer, (node, report, field) => {
  const value = integer(node, report, field);
  if (value === undefined || value >= 0) return value;
  report.error('invalid-value', node, `${field} can't be negative`);
  return undefined;
});

export const boolean: Schema<boolean> = shaped({ kind: 'scalar', types: ['boolean'] }, (node, report, field) =>
  node.kind === 'boolean' ? node.text === 'true' : mismatch(node, report, field, 'true or false'),
);

export function oneOf<const T extends string>(...choices: readonly T[]): Schema<T> {
  const decode = convert(text, ({ value, span }, report, field) => {
    const choice = choices.find((known) => known === value);
    if (choice === undefined)
      report.error('invalid-value', span, `${field} can't be "${value}"`, didYouMean(value, choices));
    return choice;
  });
  return shaped({ kind: 'choice', choices }, decode);
}

export function list<T>(item: Schema<T>): Schema<readonly T[]> {
  return shaped({ kind: 'list', item }, (node, report, field) => {
    if (node.kind !== 'sequence') return mismatch(node, report, field, 'a list');
    const name = `an item of ${field}`;
    return node.items.map((child) => item(child, report, name)).filter((value) => value !== undefined);
  });
}

/** A mapping whose keys the user chooses. A key with no value has empty text, as in Go. */
export function dictionary<T>(value: Schema<T>): Schema<ReadonlyMap<string, T>> {
  return shaped({ kind: 'dictionary', value }, (node, report, field) => {
    if (node.kind !== 'mapping') return mismatch(node, report, field, 'a mapping');
    const decoded = new Map<string, T>();
    for (const [key, { value: child }] of node.entries) {
      const item = value(child.kind === 'null' ? { ...child, kind: 'string', text: '' } : child, report, `"${key}"`);
      if (item !== undefined) decoded.set(key, item);
    }
    return decoded;
  });
}

type Fields = Readonly<Record<string, Schema<unknown>>>;

export type Decoded<F extends Fields, Required extends keyof F = never> = Located & {
  readonly [Key in Required]: Infer<F[Key]>;
} & { readonly [Key in Exclude<keyof F, Required>]?: Infer<F[Key]> };

/** A mapping with known fields. A field that is empty counts as left out. */
export function object<F extends Fields, Required extends keyof F & string = never>(
  fields: F,
  required: readonly Required[] = [],
): Schema<Decoded<F, Required>> {
  return shaped({ kind: 'object', fields, required }, (node, report, field) => {
    if (node.kind !== 'mapping') return mismatch(node, report, field, 'a mapping');
    const decoded: Record<string | symbol, unknown> = { [ORIGIN]: node };
    const given: string[] = [];
    for (const [written, { key, value }] of node.entries) {
      const name = Object.hasOwn(fields, written) ? written : fieldMeant(key, Object.keys(fields), report);
      if (name === undefined || value.kind === 'null') continue;
      const item = fields[name]?.(value, report, `"${name}"`);
      given.push(name);
      if (item !== undefined && (name === written || !(name in decoded))) decoded[name] = item;
    }
    const missing = required.filter((name) => decoded[name] === undefined);
    for (const name of missing) {
      if (!given.includes(name)) report.error('missing-field', node, `${field} needs "${name}"`);
    }
    return missing.length === 0 ? (decoded as Decoded<F, Required>) : undefined;
  });
}

function fieldMeant(key: Extract<Node, { text: string }>, names: readonly string[], report: Report) {
  // Go's JSON decoder ignores case, so files with `workingdir` have always worked.
  const folded = names.find((name) => name.toLowerCase() === key.text.toLowerCase());
  if (folded) report.warning('field-case', key, `"${key.text}" is read as "${folded}"`, `write "${folded}"`);
  else report.error('unknown-field', key, `unknown field "${key.text}"`, didYouMean(key.text, names));
  return folded ?? nearest(key.text, names);
}

/** Parses or checks further what another schema decoded. */
export function convert<T, U>(
  schema: Schema<T>,
  then: (value: T, report: Report, field: string) => U | undefined,
): Schema<U> {
  return like(schema, (node, report, field) => {
    const value = schema(node, report, field);
    return value === undefined ? undefined : then(value, report, field);
  });
}

/** Checks further what a schema decoded, and keeps it either way so that later checks still run. */
export function checked<T>(schema: Schema<T>, check: (value: T, report: Report, field: string) => void): Schema<T> {
  return convert(schema, (value, report, field) => {
    check(value, report, field);
    return value;
  });
}

/** Reports each of these fields that is set after another of them, since all but one would be dropped. */
export function checkAtMostOne<T extends Located>(
  value: T,
  fields: readonly (keyof T & string)[],
  report: Report,
): void {
  const [first, ...others] = fields.filter((field) => value[field] !== undefined);
  for (const other of others) {
    report.error('conflicting-fields', spanOf(value, other), `"${other}" can't be used with "${first}"`, 'keep one');
  }
}

/** `checkAtMostOne` as a schema, which blames the later field in the file. Without `fields`, any two conflict. */
export function atMostOne<T extends Located>(schema: Schema<T>, fields?: readonly string[]): Schema<T> {
  return checked(schema, (value, report) => {
    const written = Object.keys(value).filter((name) => fields?.includes(name) ?? true);
    checkAtMostOne(value, written as (keyof T & string)[], report);
  });
}

/** For schemas that contain themselves. */
export function lazy<T>(schema: () => Schema<T>): Schema<T> {
  return shaped({ kind: 'like', schema }, (node, report, field) => schema()(node, report, field));
}

export type Tree = Text | number | boolean | null | readonly Tree[] | ReadonlyMap<string, Tree>;

/** Any value, with its strings still open to substitution. */
export function anything(node: Node): Tree {
  switch (node.kind) {
    case 'mapping':
      return new Map([...node.entries].map(([key, entry]) => [key, anything(entry.value)]));
    case 'sequence':
      return node.items.map(anything);
    case 'string':
      return new Text(node.text, node, true);
    case 'number':
      return Number(node.text);
    case 'boolean':
      return node.text === 'true';
    case 'null':
      return null;
  }
}

/** A field that is accepted but not read, such as an exported object's `status`. */
export const unread: Schema<true> = () => true;

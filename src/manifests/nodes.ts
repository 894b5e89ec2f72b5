import type { Span } from './source.ts';

/** A YAML or JSON value and where it stands. An alias is the very node that it names. */
export type Node = Scalar | Sequence | Mapping;

export interface Scalar extends Span {
  readonly kind: 'string' | 'number' | 'boolean' | 'null';
  /** For all but a string, the JSON that Kubernetes makes of it: `0644` is `420` and `yes` is `true`. */
  readonly text: string;
}

export interface Sequence extends Span {
  readonly kind: 'sequence';
  readonly items: readonly Node[];
}

export interface Mapping extends Span {
  readonly kind: 'mapping';
  /** With merge keys applied. */
  readonly entries: ReadonlyMap<string, Entry>;
}

export interface Entry {
  readonly key: Scalar;
  readonly value: Node;
}

export type Json = string | number | boolean | null | readonly Json[] | JsonObject;
export type JsonObject = { readonly [key: string]: Json | undefined };

export function isScalar(node: Node): node is Scalar {
  return node.kind !== 'sequence' && node.kind !== 'mapping';
}

/** Walks down through mappings. */
export function nodeAt(node: Node | undefined, ...keys: readonly string[]): Node | undefined {
  return keys.reduce((at, key) => (at?.kind === 'mapping' ? at.entries.get(key)?.value : undefined), node);
}

// Whatever has another shape than these three expect counts as absent.

export function scalarAt(node: Node | undefined, ...keys: readonly string[]): string | undefined {
  const found = nodeAt(node, ...keys);
  return found && isScalar(found) && found.kind !== 'null' ? found.text : undefined;
}

export function itemsAt(node: Node | undefined, ...keys: readonly string[]): readonly Node[] {
  const found = nodeAt(node, ...keys);
  return found?.kind === 'sequence' ? found.items : [];
}

export function entriesAt(node: Node | undefined, ...keys: readonly string[]): (readonly [string, Node])[] {
  const found = nodeAt(node, ...keys);
  return found?.kind === 'mapping' ? [...found.entries].map(([key, { value }]) => [key, value]) : [];
}

export function toJson(node: Mapping): JsonObject;
export function toJson(node: Node): Json;
export function toJson(node: Node): Json {
  switch (node.kind) {
    case 'mapping':
      return objectOf(node);
    case 'sequence':
      return node.items.map((item) => toJson(item));
    case 'string':
      return node.text;
    case 'number':
      return Number(node.text);
    case 'boolean':
      return node.text === 'true';
    case 'null':
      return null;
  }
}

/** Several times faster than `Object.fromEntries`, and every run's spec comes through here. */
function objectOf({ entries }: Mapping): JsonObject {
  const object: Record<string, Json> = {};
  entries.forEach(({ value }, key) => {
    if (key !== '__proto__') object[key] = toJson(value);
    else
      Object.defineProperty(object, key, {
        value: toJson(value),
        enumerable: true,
        writable: true,
        configurable: true,
      });
  });
  return object;
}

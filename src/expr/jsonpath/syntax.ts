// The shape of a parsed path.
import type { Value } from '../value.ts';

/** Starts with `root` or `current`. */
export type Path = readonly Step[];

export type Step =
  | { readonly kind: 'root' | 'current' | 'wildcard' | 'descendants' | 'length' }
  /** `.name`, `['name']`, `[0]` or `[(@.length-1)]` */
  | { readonly kind: 'member'; readonly key: Formula }
  | { readonly kind: 'union'; readonly keys: readonly Formula[] }
  | { readonly kind: 'slice'; readonly bounds: readonly (Formula | undefined)[] }
  | { readonly kind: 'filter'; readonly condition: Formula };

/** Loosest first. */
export const PRECEDENCE = [
  ['||'],
  ['&&'],
  ['==', '!='],
  ['<=', '>=', '<', '>', '=~'],
  ['not in', 'in'],
  ['+', '-'],
  ['*', '/', '%'],
  ['**'],
] as const;

export type Operator = (typeof PRECEDENCE)[number][number];

export type Formula =
  | { readonly kind: 'literal'; readonly value: Value }
  | { readonly kind: 'path'; readonly path: Path }
  | { readonly kind: 'not'; readonly operand: Formula }
  | { readonly kind: 'binary'; readonly operator: Operator; readonly left: Formula; readonly right: Formula };

import type { Node } from '../syntax/tree.ts';
import type { Value } from '../value.ts';
import type { Scope } from './scope.ts';

/** The state of one evaluation. */
export interface Frame {
  readonly scope: Scope;
  readonly locals: Value[];
  /** The operation under way, which takes the blame for a `ValueError`. */
  at: Node;
  /** The innermost loop's `#`, `#index` and `#acc`. */
  item: Value;
  index: number;
  accumulator: Value;
}

export const newFrame = (scope: Scope, at: Node): Frame => ({
  scope,
  locals: [],
  at,
  item: null,
  index: 0,
  accumulator: null,
});

export type Compiled = (frame: Frame) => Value;

/** A part of a chain of members. Undefined means that a `?.` met nil, and the rest is skipped. */
export type Link = (frame: Frame) => Value | undefined;

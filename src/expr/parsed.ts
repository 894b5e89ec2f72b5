import { findAccesses, type Access } from './accesses.ts';
import { explainByDashes } from './check/spelling.ts';
import { ExpressionError } from './errors.ts';
import { parse } from './syntax/parser.ts';
import type { Node } from './syntax/tree.ts';

/** What checking and running both start from. */
export interface Parsed {
  readonly source: string;
  readonly tree: Node;
  readonly accesses: ReadonlyMap<Node, Access>;
}

export function tryParse(source: string): Parsed | ExpressionError {
  try {
    const tree = parse(source);
    return { source, tree, accesses: findAccesses(tree) };
  } catch (error) {
    if (error instanceof ExpressionError) return explainByDashes(error, source);
    throw error;
  }
}

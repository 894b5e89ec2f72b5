import { perObject } from '../../dialect/index.ts';
import type { NodeRecord, Scope } from '../../kernel/index.ts';
import { Size } from '../limits.ts';

const sizeUnder = perObject((_root: NodeRecord) => new Size());

/** What the scope's whole run has started so far. The checker can't know a matrix that results fill. */
export function sizeOfRun({ record }: Scope): Size {
  let root = record;
  while (root.parent) root = root.parent;
  return sizeUnder(root);
}

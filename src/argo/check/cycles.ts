import { findCycle, type Dependencies } from '../../kernel/index.ts';
import type { Span, Text } from '../../manifests/index.ts';
import { named } from '../schema/values.ts';

/** A circle in the graph, written out, and where the first item on it stands. */
export function cycleIn(
  graph: Dependencies,
  items: readonly { readonly name: Text }[],
): { readonly span: Span; readonly path: string } | undefined {
  const cycle = findCycle(graph);
  const first = cycle && named(items, cycle[0] ?? '');
  return first && { span: first.name.span, path: cycle.join(' → ') };
}

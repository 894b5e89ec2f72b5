// Reading the status of a resource that was exported from a cluster.
import { entriesAt, scalarAt, type Mapping, type Node, type Resource } from '../../manifests/index.ts';
import type { RunIdentity } from '../identity.ts';

export function timeAt(node: Node | undefined, ...keys: readonly string[]): number {
  return Date.parse(scalarAt(node, ...keys) ?? '') || 0;
}

export function hasStatus({ node }: Resource): boolean {
  return entriesAt(node, 'status').some(([, value]) => value.kind !== 'null');
}

export function identityOf({ name, generateName, namespace = 'default', node }: Resource): RunIdentity {
  return {
    name: (name ?? generateName)?.value ?? '',
    namespace,
    uid: scalarAt(node, 'metadata', 'uid') ?? '',
    createdAt: timeAt(node, 'metadata', 'creationTimestamp'),
  };
}

/** A mapping that stands where `place` does, and has these fields. */
export function mappingAt(place: Node, fields: Iterable<readonly [string, Node]>): Mapping {
  const { source, start, end } = place;
  const entries = [...fields].map(
    ([text, value]) => [text, { key: { source, start, end, kind: 'string', text }, value }] as const,
  );
  return { source, start, end, kind: 'mapping', entries: new Map(entries) };
}

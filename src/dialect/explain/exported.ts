// Reading the status of a resource that was exported from a cluster. Whatever has another shape counts as absent.
import { isScalar, nodeAt, type Mapping, type Node, type Resource } from '../../manifests/index.ts';
import type { RunIdentity } from '../contract.ts';

export function textAt(node: Node | undefined, ...keys: readonly string[]): string | undefined {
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

export function timeAt(node: Node | undefined, ...keys: readonly string[]): number {
  return Date.parse(textAt(node, ...keys) ?? '') || 0;
}

export function hasStatus({ node }: Resource): boolean {
  return entriesAt(node, 'status').some(([, value]) => value.kind !== 'null');
}

export function identityOf({ name, generateName, namespace = 'default', node }: Resource): RunIdentity {
  return {
    name: (name ?? generateName)?.value ?? '',
    namespace,
    uid: textAt(node, 'metadata', 'uid') ?? '',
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

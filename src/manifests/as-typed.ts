import { isScalar, toJson, type Json, type Node } from './nodes.ts';

/** A value as it would be typed on a command line: `1.10` and `no` stay as they are, and a list or mapping is JSON. */
export function asTyped(node: Node): string {
  if (!isScalar(node)) return JSON.stringify(jsonAsTyped(node));
  return node.kind === 'string' ? node.text : node.source.text.slice(node.start, node.end).trim();
}

function jsonAsTyped(node: Node): Json {
  if (node.kind === 'sequence') return node.items.map(jsonAsTyped);
  if (node.kind === 'mapping')
    return Object.fromEntries([...node.entries.values()].map(({ key, value }) => [asTyped(key), jsonAsTyped(value)]));
  return asTyped(node) === node.text ? toJson(node) : asTyped(node);
}

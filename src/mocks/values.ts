import type { Output } from '../dialect/index.ts';
import { asTyped, isScalar, type Node } from '../manifests/index.ts';
import { tryParseJson } from '../text/index.ts';

/** The text that a step would write for this output. Tekton's arrays and objects hold nothing but strings. */
export function textOf(node: Node, { type }: Pick<Output, 'type'>): string {
  if (type === 'array' && node.kind === 'sequence') return JSON.stringify(node.items.map(asTyped));
  if (type !== 'object' || node.kind !== 'mapping') return asTyped(node);
  return JSON.stringify(
    Object.fromEntries([...node.entries.values()].map(({ key, value }) => [asTyped(key), asTyped(value)])),
  );
}

/** Text is compared as text. A list or a mapping is compared with what the text holds as JSON, in any order of keys. */
export function isSameValue(wanted: Node, text: string): boolean {
  return isScalar(wanted) ? asTyped(wanted) === text : holds(wanted, tryParseJson(text));
}

function holds(wanted: Node, json: unknown): boolean {
  if (isScalar(wanted))
    return typeof json === 'string' ? json === asTyped(wanted) : JSON.stringify(json) === wanted.text;
  if (typeof json === 'string') return isSameValue(wanted, json);
  if (wanted.kind === 'sequence')
    return (
      Array.isArray(json) &&
      json.length === wanted.items.length &&
      wanted.items.every((item, at) => holds(item, json[at]))
    );
  if (typeof json !== 'object' || json === null || Array.isArray(json)) return false;
  const found = new Map(Object.entries(json));
  return (
    found.size === wanted.entries.size &&
    [...wanted.entries.values()].every(({ key, value }) => holds(value, found.get(asTyped(key))))
  );
}

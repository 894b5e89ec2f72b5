// Which stored definitions a manifest could reach, so that checking it costs the same however many others there are.
import { isScalar, type Node } from '../../manifests/index.ts';

const REFERENCE = /^(?:(?:workflow)?template|task|pipeline)?ref$/i;

/** Every word inside a reference: its name and, for the cluster resolver, its params, which may name a namespace. */
export function wordsInReferences(root: Node): Set<string> {
  const words = new Set<string>();
  const seen = new Set<Node>();
  const pending: [Node, boolean][] = [[root, false]];
  for (const [node, isInside] of pending) {
    if (isScalar(node)) {
      if (isInside) words.add(node.text);
    } else if (isInside || !seen.has(node)) {
      seen.add(node);
      if (node.kind === 'sequence') for (const item of node.items) pending.push([item, isInside]);
      else for (const [key, { value }] of node.entries) pending.push([value, isInside || REFERENCE.test(key)]);
    }
  }
  return words;
}

export function isComputed(word: string): boolean {
  return word.includes('{{') || word.includes('$(');
}

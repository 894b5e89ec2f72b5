// The ways to write a node's name, which every command that takes one accepts alike.
import type { NodeRecord } from '../kernel/index.ts';

/** A matrix's cell or a loop's item, without its values: `test-1`, `print(2)`. */
export function shortName({ name }: Pick<NodeRecord, 'name'>): string {
  return name.replace(/ \(.*\)$/s, '').replace(/\((\d+):[^()]*\)/, '($1)');
}

/** What a node adds to its parent's name, if it is an item, a cell or an attempt of it. */
function suffixOf({ name, parent }: NodeRecord): string {
  const suffix = parent && name.startsWith(parent.name) ? name.slice(parent.name.length) : '';
  return /^(?:\(\d|-\d+(?: \(|$)|, attempt \d)/.test(suffix) ? suffix : '';
}

/** A retry starts some cells or items again, which makes them the newest children. This puts each back in its place. */
export function childrenInOrder({ children }: NodeRecord): readonly NodeRecord[] {
  if (children.every(({ generation }) => generation === 0)) return children;
  const indexed = children.map((child) => ({ child, index: Number(/\d+/.exec(suffixOf(child))?.[0]) }));
  if (indexed.some(({ index }) => Number.isNaN(index))) return children;
  return indexed.sort((a, b) => a.index - b.index).map(({ child }) => child);
}

/** The task that a node is an attempt at, or else the node itself. */
export function taskOf(node: NodeRecord): NodeRecord {
  return node.parent?.parent && /^(?:\(\d+\)|, attempt \d+)$/.test(suffixOf(node)) ? taskOf(node.parent) : node;
}

/** As it is shown, without its values, and as mocks and tests have it: `print(2:c)`, `print(2)` and `print[2]`. */
function spellingsOf(node: NodeRecord): string[] {
  const short = shortName(node);
  const indexed = suffixOf(node).startsWith('-')
    ? short.replace(/-(\d+)$/, '[$1]')
    : node.name.replace(/\((\d+):[^()]*\)/, '[$1]');
  return [node.name, short, indexed];
}

/** The nodes that a path must name, outermost first: not the run, nor a loop whose name its item repeats. */
export function waypointsTo(node: NodeRecord): NodeRecord[] {
  const found = [node];
  for (let inner = node; inner.parent?.parent; inner = inner.parent) {
    if (!inner.parent.transparent && !suffixOf(inner)) found.push(inner.parent);
  }
  return found.reverse();
}

/** Whether `wanted` is the end of a node's path or, with `whole`, all of it. */
export function endsPath(node: NodeRecord, wanted: string, whole = false): boolean {
  let rest = wanted;
  let inner: NodeRecord | undefined;
  for (let at: NodeRecord | undefined = node; at; inner = at, at = at.parent) {
    if (at.transparent) continue;
    const name = spellingsOf(at).find((each) => rest === each || rest.endsWith(`/${each}`));
    if (name === rest) return !whole || waypointsTo(at).length === 1;
    if (name !== undefined) rest = rest.slice(0, -name.length - 1);
    else if (!inner || !(inner.name === at.name || suffixOf(inner))) return false;
  }
  return false;
}

/** Whether `wanted` is the end of a container's label, such as `test-1/unit`. */
export function namesStep(label: string, wanted: string): boolean {
  return [wanted, wanted.replaceAll(/\[(\d+)\]/g, '-$1')].some((each) => `/${label}`.endsWith(`/${each}`));
}

// Decides what a group is drawn as: which of its children are bundled, and which lines join them.
import { awaitedAmong } from '../model/dependencies.ts';
import { append, type Nodes, type RunNode } from '../model/run.ts';
import { inOrder, type Link } from './layers.ts';

/** One child, a bundle of children that have the same place in the graph, or with none, a junction of lines. */
export type Part = readonly number[];

const SMALLEST_BUNDLE = 13;
const MOST_PARTS_THINNED = 500;

export function partsOf(nodes: Nodes, parent: RunNode): { parts: Part[]; links: Link[] } {
  const awaited = awaitedAmong(nodes, parent);
  const waiters = new Map<readonly number[], number[]>();
  for (const [id, list] of awaited) append(waiters, list, id);
  const parts = parent.role === 'fan' ? parent.children.map((id) => [id]) : bundled(parent.children, waiters);
  const partOf = new Map(parts.flatMap((part, index) => part.map((id) => [id, index] as const)));
  const distinct = (ids: readonly number[]) => [...new Set(ids.flatMap((id) => partOf.get(id) ?? []))];

  const links: Link[] = [];
  for (const [list, ids] of waiters) {
    const [sources, targets] = [distinct(list), distinct(ids)];
    if (sources.length > 1 && targets.length > 1) {
      const junction = parts.push([]) - 1;
      for (const source of sources) links.push([source, junction]);
      for (const target of targets) links.push([junction, target]);
    } else for (const source of sources) for (const target of targets) links.push([source, target]);
  }
  return { parts, links: parts.length > MOST_PARTS_THINNED ? links : withoutImplied(parts.length, links) };
}

function bundled(children: readonly number[], waiters: ReadonlyMap<readonly number[], readonly number[]>): Part[] {
  const places = new Map<number, number[]>();
  [...waiters.values()].forEach((ids, index) => ids.forEach((id) => append(places, id, index)));
  [...waiters.keys()].forEach((list, index) => list.forEach((id) => append(places, id, index)));
  const alike = new Map<string | undefined, number[]>();
  for (const id of children) append(alike, places.get(id)?.join(), id);
  return [...alike.values()]
    .flatMap((ids) => (ids.length >= SMALLEST_BUNDLE ? [ids] : ids.map((id) => [id])))
    .sort(([a = 0], [b = 0]) => a - b);
}

/** A line from A to C says nothing new beside lines from A to B and from B to C. */
function withoutImplied(count: number, links: readonly Link[]): Link[] {
  const { order, next } = inOrder(count, links);
  /** As bits, the parts that are two or more links away. */
  const beyond = new Map<number, bigint>();
  const bit = (index: number) => 1n << BigInt(index);
  const reach = new Map<number, bigint>();
  for (const index of order.reverse()) {
    const followers = next[index] ?? [];
    const far = followers.reduce((all, to) => all | (reach.get(to) ?? 0n), 0n);
    beyond.set(index, far);
    reach.set(
      index,
      followers.reduce((all, to) => all | bit(to), far),
    );
  }
  return links.filter(([from, to]) => ((beyond.get(from) ?? 0n) & bit(to)) === 0n);
}

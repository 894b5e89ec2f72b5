import { endsPath, shortName, taskOf, waypointsTo } from '../dialect/node-paths.ts';
import { UsageError } from '../engine/errors.ts';
import type { History, NodeRecord } from '../kernel/index.ts';
import { didYouMean } from '../manifests/index.ts';

export { namesStep } from '../dialect/node-paths.ts';

/** A node's name after those of the nodes around it, without the run's: `build/compile`. */
export function pathOf(node: NodeRecord): string {
  const names: string[] = [];
  for (let at = node; at.parent; at = at.parent) {
    if (!at.transparent && at.name !== names.at(-1)) names.push(at.name);
  }
  return names.reverse().join('/') || node.name;
}

/** The nodes that have this name or end of a path, and all the nodes inside them. */
export function nodesUnder(history: History, wanted: string): Set<NodeRecord> {
  const found = new Set<NodeRecord>();
  // Parents come before their children in a history.
  for (const node of history.nodes.values()) {
    const named = !node.transparent && endsPath(node, wanted);
    if (named || (node.parent && found.has(node.parent))) found.add(node);
  }
  return found;
}

/** The path of a node's task, with no name said twice: `deploy/warm(1:eu)`. */
export function taskPathOf(node: NodeRecord, nameOf = ({ name }: NodeRecord) => name): string {
  return waypointsTo(taskOf(node)).map(nameOf).join('/');
}

export function noSuchNode(history: History, wanted: string): UsageError {
  const names = [...history.nodes.values()]
    .filter((node) => node.parent && !node.transparent)
    .map((node) => shortName(taskOf(node)));
  return new UsageError(
    `the run has no task or step "${wanted}"; ${didYouMean(wanted, new Set(names)) ?? '"windlass get" shows them'}`,
  );
}

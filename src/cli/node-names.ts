import { endsPath, shortName, taskOf, waypointsTo } from '../dialect/node-paths.ts';
import { UsageError } from '../engine/errors.ts';
import { withAllBelow, type History, type NodeRecord } from '../kernel/index.ts';
import { didYouMean } from '../manifests/index.ts';

/** The nodes that have this name or end of a path, and all the nodes inside them. */
export function nodesUnder(history: History, wanted: string): Set<NodeRecord> {
  return withAllBelow([...history.nodes.values()].filter((node) => !node.transparent && endsPath(node, wanted)));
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

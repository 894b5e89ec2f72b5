import { UsageError } from '../engine/errors.ts';
import type { History, NodeRecord } from '../kernel/index.ts';
import { didYouMean } from '../manifests/index.ts';

/** A node's name after those of the nodes around it, without the run's: `build/compile`. */
export function pathOf(node: NodeRecord, mostNames = Infinity): string {
  const names: string[] = [];
  for (let at = node; at.parent && names.length < mostNames; at = at.parent) {
    if (!at.transparent && at.name !== names.at(-1)) names.push(at.name);
  }
  return names.reverse().join('/') || node.name;
}

/** The nodes that have this name or end of a path, and all the nodes inside them. */
export function nodesUnder(history: History, wanted: string): Set<NodeRecord> {
  const found = new Set<NodeRecord>();
  // Parents come before their children in a history.
  for (const node of history.nodes.values()) {
    // A matrix's cell is shown with its values, but its log lines are labelled without them.
    const named =
      node.name.startsWith(`${wanted} (`) ||
      (wanted.endsWith(node.name) && `/${pathOf(node, wanted.split('/').length)}`.endsWith(`/${wanted}`));
    if (named || (node.parent && found.has(node.parent))) found.add(node);
  }
  return found;
}

export function namesStep(label: string, wanted: string): boolean {
  return `/${label}`.endsWith(`/${wanted}`);
}

export function noSuchNode(history: History, wanted: string): UsageError {
  const names = [...history.nodes.values()].filter((node) => node.parent && !node.transparent).map(({ name }) => name);
  return new UsageError(
    `the run has no task or step "${wanted}"; ${didYouMean(wanted, names) ?? '"windlass get" shows them'}`,
  );
}

// Projects the journal's tree of nodes into upstream's graph, in which `children` means "runs next".
import type { RunIdentity } from '../../dialect/index.ts';
import type { History, NodeRecord } from '../../kernel/index.ts';
import { infoOf, outcomeOf, recorded } from '../model/journal.ts';
import { extend, NO_NAME, type NodeName } from '../model/node-name.ts';
import { NodeGraph, wasRefused, type GraphNode } from './graph.ts';

/** Where in upstream's graph a journalled node belongs. */
interface Slot {
  /** The name that the node's own extends, and what goes between them. */
  readonly base: NodeName;
  readonly separator: string;
  readonly boundary?: GraphNode;
  readonly scope: string;
  readonly retried?: boolean;
  readonly hooked?: boolean;
}

/** Every node of these children of the root, in upstream's shape. */
export function projectNodes(run: RunIdentity, records: readonly NodeRecord[]): GraphNode[] {
  const graph = new NodeGraph(run);
  const slot = { base: NO_NAME, separator: '', scope: `local/${run.name}` };
  drive(addSiblings(graph, records, slot, []));
  return graph.nodes;
}

export function nodesById(run: RunIdentity, { root }: History): Map<string, NodeRecord> {
  const nodes = projectNodes(run, root?.children ?? []);
  return new Map(nodes.flatMap(({ id, record }) => (record ? [[id, record]] : [])));
}

interface Placed {
  readonly node: GraphNode;
  /** What the nodes that run next hang from. */
  readonly outbound: readonly GraphNode[];
}

/** A walk that asks for another to be run first. It keeps a deep recursion off the call stack. */
type Walk<T> = Generator<Walk<Placed>, T, Placed>;

function drive<T>(first: Walk<T>): T {
  const stack: Walk<unknown>[] = [first];
  let value: unknown;
  for (let top = stack.at(-1); top; top = stack.at(-1)) {
    const next = top.next(value as Placed);
    if (next.done) stack.pop();
    else stack.push(next.value);
    value = next.value;
  }
  return value as T;
}

/** Hangs each node from `parents` or from the tasks that it waits for, and each hook from its node. */
function* addSiblings(
  graph: NodeGraph,
  records: readonly NodeRecord[],
  slot: Slot,
  parents: readonly GraphNode[],
): Walk<Map<string, Placed>> {
  const placed = new Map<string, Placed>();
  for (const record of records) {
    const { after, hookOf } = infoOf(record);
    if (record.kind === 'StepLoop' && record.children.length > 0) {
      for (const entry of yield* addSiblings(graph, record.children, slot, parents)) placed.set(...entry);
      continue;
    }
    const added = yield add(graph, record, hookOf === undefined ? slot : { ...slot, hooked: true });
    // Upstream hangs the workflow's hooks from its root, but not its exit handler.
    const owner =
      hookOf === undefined || (!slot.boundary && record.name.endsWith('.onExit')) ? undefined : placed.get(hookOf);
    const before = owner ? [owner.node] : (after?.flatMap((name) => placed.get(name)?.outbound ?? []) ?? parents);
    for (const parent of before) parent.children.add(added.node);
    if (hookOf === undefined) placed.set(record.name, added);
  }
  return placed;
}

function* add(graph: NodeGraph, record: NodeRecord, slot: Slot): Walk<Placed> {
  const { base, separator, boundary, scope, retried, hooked } = slot;
  const name = extend(base, separator + record.name);
  const node = graph.addRecord(record, { name, boundary, scope, retried, hooked });
  const inside = { base: name, separator: '.', boundary: node, scope: infoOf(record).home ?? scope };
  let outbound: readonly GraphNode[] = [];
  if (node.type === 'Steps') outbound = yield* addGroups(graph, record, node, inside);
  if (node.type === 'Pod') outbound = graph.addContainers(node, recorded(record, 'containers') ?? []);
  if (node.type === 'DAG') {
    const tasks = yield* addSiblings(graph, record.children, inside, [node]);
    outbound = outcomeOf(record)?.result.targets?.flatMap((target) => tasks.get(target)?.outbound ?? []) ?? [];
  }
  if (node.type === 'Retry' || node.type === 'TaskGroup') {
    const members = [
      ...(yield* addSiblings(graph, record.children, { ...slot, retried: node.type === 'Retry' }, [node])).values(),
    ];
    outbound =
      node.type === 'Retry' ? members.slice(-1).map((last) => last.node) : members.flatMap((each) => each.outbound);
  }
  if (record.outcome && (node.type === 'Steps' || node.type === 'DAG')) node.outbound = outbound;
  return { node, outbound: outbound.length > 0 ? outbound : [node] };
}

function* addGroups(graph: NodeGraph, record: NodeRecord, owner: GraphNode, inside: Slot): Walk<readonly GraphNode[]> {
  const groups = outcomeOf(record)?.result.groups;
  const members: NodeRecord[][] = Array.from({ length: groups?.begun ?? 0 }, () => []);
  for (const child of record.children) (members[infoOf(child).group ?? 0] ??= []).push(child);
  let before: readonly GraphNode[] = [owner];
  for (const [index, steps = []] of members.entries()) {
    const isLast = index === members.length - 1;
    const failure = steps.some(wasRefused) ? 'Error' : 'Failed';
    const phase = isLast && !record.outcome ? 'Running' : isLast && groups?.failed ? failure : 'Succeeded';
    const group = graph.addGroup(owner, index, steps, { phase, scope: inside.scope });
    for (const parent of before) parent.children.add(group);
    const placed = yield* addSiblings(graph, steps, { ...inside, base: group.name }, [group]);
    before = placed.size === 0 ? [group] : [...placed.values()].flatMap(({ outbound }) => outbound);
  }
  return members.length === 0 ? [] : before;
}

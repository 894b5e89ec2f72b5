import type { NodeRow, NodeState, Role, RunUpdate } from '../data/wire.ts';

export interface RunNode {
  readonly id: number;
  readonly key: string;
  /** -1 for the root. */
  readonly parent: number;
  readonly name: string;
  readonly role: Role;
  readonly state: NodeState;
  readonly startedAt?: number;
  readonly finishedAt?: number;
  readonly stage: number;
  readonly after: readonly number[];
  readonly remark: string;
  readonly children: readonly number[];
}

/** By id, so the root is first and parents come before their children. */
export type Nodes = readonly RunNode[];

export interface Run extends Omit<RunUpdate, 'rows' | 'reset'> {
  readonly nodes: Nodes;
  /** The nodes as of the last change that could move one in a drawing. Only their states are out of date. */
  readonly shape: Nodes;
}

export function applyUpdate(before: Run | undefined, { rows, reset, ...update }: RunUpdate): Run {
  const nodes = reset || !before ? [] : [...before.nodes];
  const newChildren = new Map<number, number[]>();
  let isReshaped = reset;
  for (const row of rows) {
    const old = nodes[row[0]];
    const node = nodeOf(row, update.run.createdAt, old?.children ?? []);
    nodes[node.id] = node;
    if (old?.role !== node.role || old.name !== node.name) isReshaped = true;
    if (!old) append(newChildren, node.parent, node.id);
  }
  for (const [id, added] of newChildren) {
    const parent = nodes[id];
    if (parent) nodes[id] = { ...parent, children: [...parent.children, ...added] };
  }
  return { ...update, nodes, shape: isReshaped || !before ? nodes : before.shape };
}

function nodeOf(row: NodeRow, origin: number, children: readonly number[]): RunNode {
  const [id, key, parent, name, role, state, startMs, endMs, stage, after, remark] = row;
  const [startedAt, finishedAt] = [startMs, endMs].map((ms) => (ms === null ? undefined : origin + ms));
  return { id, key, parent, name, role, state, startedAt, finishedAt, stage, after, remark, children };
}

export function append<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}

export function nodesAt(nodes: Nodes, ids: readonly number[]): RunNode[] {
  return ids.flatMap((id) => nodes[id] ?? []);
}

/** From the root down to its parent. */
export function ancestorsOf(nodes: Nodes, node: RunNode): RunNode[] {
  const ancestors: RunNode[] = [];
  for (let at = nodes[node.parent]; at; at = nodes[at.parent]) ancestors.push(at);
  return ancestors.reverse();
}

export function elapsedOf({ startedAt, finishedAt }: Pick<RunNode, 'startedAt' | 'finishedAt'>, now: number): number {
  return startedAt === undefined ? 0 : (finishedAt ?? now) - startedAt;
}

/** It does work itself. All the attempts at one task count as that task. */
export function isTask(nodes: Nodes, node: RunNode): boolean {
  if (node.role === 'retry') return node.children.every((id) => nodes[id]?.role !== 'group');
  if (node.role === 'group' || node.role === 'fan') return node.children.length === 0 && node.parent >= 0;
  return true;
}

/** The tasks of a run, without those of attempts that were followed by another. */
export function tasksOf(nodes: Nodes): RunNode[] {
  const tasks: RunNode[] = [];
  const pending = nodes.slice(0, 1);
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (isTask(nodes, node)) tasks.push(node);
    else
      for (const child of nodesAt(nodes, node.role === 'retry' ? node.children.slice(-1) : node.children).reverse())
        pending.push(child);
  }
  return tasks;
}

const TALLY_ORDER = [
  'failed',
  'error',
  'suspended',
  'interrupted',
  'running',
  'waiting',
  'succeeded',
  'skipped',
  'unstarted',
] as const;

/** By state, the most pressing first. */
export function tally(nodes: Nodes): [NodeState, RunNode[]][] {
  const byState = new Map<NodeState, RunNode[]>(TALLY_ORDER.map((state) => [state, []]));
  for (const node of nodes) append(byState, node.state, node);
  return [...byState].filter(([, some]) => some.length > 0);
}

export function hasFailed({ state }: { readonly state: string }): boolean {
  return state === 'failed' || state === 'error';
}

/** What someone who opens the run has most likely come for: an approval, or the failure that came first. */
export function needingAttention({ nodes, run }: Run): RunNode | undefined {
  const tasks = tasksOf(nodes);
  if (!hasFailed(run)) return tasks.find(({ state }) => state === 'suspended');
  return tasks.filter(hasFailed).sort((a, b) => (a.finishedAt ?? 0) - (b.finishedAt ?? 0))[0];
}

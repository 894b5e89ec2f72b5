import type { Ordering, Outline, Planned } from '../../dialect/index.ts';
import { childrenInOrder } from '../../dialect/node-paths.ts';
import { keyOf, type History, type NodeRecord } from '../../kernel/index.ts';
import type { NodeRow, NodeState, Role, RunState } from './wire.ts';

const LONGEST_TEXT = 200;

/** A node, or a task that is only planned. */
interface Member extends Ordering {
  readonly key: string;
  readonly name: string;
  readonly title?: string;
  readonly role: Role;
  readonly node?: NodeRecord;
  /** In place of the node's own. */
  readonly state?: NodeState;
}

/** Turns a history into rows, and remembers what one reader has been sent. */
export class RowFeed {
  readonly #outline: Outline;
  readonly #origin: number;
  readonly #ids = new Map<string, number>();
  readonly #sent: NodeRow[] = [];
  /** Nodes that had ended when they were last visited, so that nothing in them can be new. */
  #settled = new WeakSet<NodeRecord>();
  readonly #plannedKeys = new WeakMap<Planned, string>();

  constructor(outline: Outline, origin: number) {
    this.#outline = outline;
    this.#origin = origin;
  }

  /** For when nodes have been dropped or reopened, as by a retry. */
  forget(): void {
    this.#ids.clear();
    this.#sent.length = 0;
    this.#settled = new WeakSet();
  }

  /** The rows that differ from the last time, parents first. */
  changes({ root }: History, runState: RunState): NodeRow[] {
    if (!root) return [];
    const changed: NodeRow[] = [];
    const offer = (row: NodeRow) => {
      const before = this.#sent[row[0]];
      if (before && isSame(before, row)) return;
      this.#sent[row[0]] = row;
      changed.push(row);
    };
    offer(
      this.#rowOf(
        { ...this.#memberOf(root), state: runState === 'suspended' ? runState : undefined },
        -1,
        new Map(),
        runState,
      ),
    );
    const parents = [root];
    for (const parent of parents) {
      const members = this.#membersOf(parent);
      const siblings = new Map(members.map(({ name, key }) => [name, this.#idOf(key)]));
      for (const member of members) {
        const { node } = member;
        if (node && this.#settled.has(node)) continue;
        offer(this.#rowOf(member, this.#idOf(parent.key), siblings, runState));
        if (node && (node.children.length > 0 || member.role === 'group')) parents.push(node);
        if (node?.outcome) this.#settled.add(node);
      }
    }
    return changed;
  }

  /** Planned tasks come in the order written, whenever they start. A transparent child gives way to its own. */
  #membersOf(parent: NodeRecord): Member[] {
    const started = new Map(childrenInOrder(parent).map((child) => [child.key, child]));
    const planned = this.#outline.planOf(parent).map((task): Member => {
      const key = this.#plannedKeys.get(task) ?? keyOf(parent.key, task.segment ?? task.name);
      this.#plannedKeys.set(task, key);
      const node = started.get(key);
      started.delete(key);
      return node ? this.#memberOf(node) : { ...task, key, role: 'task' };
    });
    const others = [...started.values()].flatMap((node) =>
      node.transparent ? this.#membersOf(node) : this.#memberOf(node),
    );
    return [...planned, ...others];
  }

  #memberOf(node: NodeRecord): Member {
    return { ...this.#outline.placeOf(node), key: node.key, name: node.name, node };
  }

  #idOf(key: string): number {
    const id = this.#ids.get(key) ?? this.#ids.size;
    this.#ids.set(key, id);
    return id;
  }

  #rowOf(member: Member, parent: number, siblings: ReadonlyMap<string, number>, runState: RunState): NodeRow {
    const { key, name, title, role, node, stage = 0, after = [] } = member;
    const since = (time: number | undefined) => (time === undefined ? null : time - this.#origin);
    return [
      this.#idOf(key),
      key,
      parent,
      (title ?? name).slice(0, LONGEST_TEXT),
      role,
      member.state ?? (node ? unlessInterrupted(stateOf(node), runState) : 'unstarted'),
      since(node?.startedAt),
      since(node?.finishedAt),
      stage,
      after.flatMap((other) => siblings.get(other) ?? []),
      node ? remarkOn(node).slice(0, LONGEST_TEXT) : '',
    ];
  }
}

function isSame(a: NodeRow, b: NodeRow): boolean {
  return a.every((field, index) => field === b[index] || (Array.isArray(field) && field.length === b[9].length));
}

export function stateOf({ outcome, waiting, released, children, containers, pod }: NodeRecord): NodeState {
  if (outcome) return outcome.phase;
  if (waiting) return waiting.wants && !released ? 'suspended' : 'waiting';
  return children.length === 0 && !containers && !pod ? 'waiting' : 'running';
}

/** The journal can't say that its writer has gone. */
export function unlessInterrupted(state: NodeState, runState: RunState): NodeState {
  return runState === 'interrupted' && (state === 'running' || state === 'waiting') ? runState : state;
}

/** Why it ended, what it waits for, or the step that it is on. */
function remarkOn({ outcome, waiting, notes, containers, pod, name }: NodeRecord): string {
  const isMocked = pod?.containers.some(({ mocked }) => mocked);
  if (outcome?.phase === 'succeeded') return (notes?.get('remark') as string | undefined) ?? (isMocked ? 'mocked' : '');
  if (outcome || waiting) return outcome?.message ?? waiting?.reason ?? '';
  const label = containers && [...containers.values()].findLast(({ result }) => !result)?.label;
  return label?.includes('/') && label !== name ? label.slice(label.lastIndexOf('/') + 1) : '';
}

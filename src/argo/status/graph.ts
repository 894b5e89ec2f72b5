import type { RunIdentity } from '../../dialect/index.ts';
import type { NodeRecord } from '../../kernel/index.ts';
import type { ContainerResult } from '../../pod/index.ts';
import { outcomeOf, phaseOf, recorded, statusMessageOf, type NodeInfo, type Recorded } from '../model/journal.ts';
import { extend, idOf, type NodeName } from '../model/node-name.ts';

interface Standing {
  readonly name: NodeName;
  readonly boundary?: GraphNode;
  readonly scope: string;
  readonly retried?: boolean;
  readonly hooked?: boolean;
}

export interface GraphNode extends Standing {
  readonly id: string;
  readonly displayName: string;
  readonly type: string;
  readonly phase: string;
  readonly message?: string;
  readonly startedAt: number;
  readonly finishedAt?: number;
  readonly info?: NodeInfo;
  /** Groups of steps and the containers of a set have none. */
  readonly record?: NodeRecord;
  readonly children: Set<GraphNode>;
  outbound?: readonly GraphNode[];
}

/** Upstream's nodes. Its ids are 32-bit hashes, so one that is taken gets a suffix. */
export class NodeGraph {
  readonly nodes: GraphNode[] = [];
  readonly #run: RunIdentity;
  readonly #ids = new Set<string>();

  constructor(run: RunIdentity) {
    this.#run = run;
  }

  addRecord(record: NodeRecord, { name, boundary, scope, retried, hooked }: Standing): GraphNode {
    const { startedAt, finishedAt, waiting } = record;
    const outcome = outcomeOf(record);
    const isPending =
      record.kind === 'Pod' ? !record.containers && !record.pod : waiting !== undefined && !waiting.wants;
    return this.#add({
      name,
      boundary,
      scope,
      retried,
      hooked,
      record,
      startedAt,
      finishedAt,
      info: record.info as NodeInfo | undefined,
      displayName: recorded(record, 'displayName') ?? record.name,
      type: outcome?.phase === 'skipped' || wasRefused(record) || record.kind === 'StepLoop' ? 'Skipped' : record.kind,
      phase: outcome ? phaseOf(outcome) : isPending ? 'Pending' : 'Running',
      message: outcome ? statusMessageOf(outcome) : waiting?.wants ? undefined : waiting?.reason,
    });
  }

  addGroup(
    owner: GraphNode,
    index: number,
    steps: readonly NodeRecord[],
    { phase, scope }: { phase: string; scope: string },
  ): GraphNode {
    const startedAt = steps[0]?.startedAt ?? owner.startedAt;
    const lastEnd = steps.reduce((last, step) => (step.ip ? last : Math.max(last, step.finishedAt ?? last)), startedAt);
    return this.#add({
      phase,
      scope,
      startedAt,
      type: 'StepGroup',
      boundary: owner,
      name: extend(owner.name, `[${index}]`),
      displayName: `[${index}]`,
      message: phase === 'Failed' || phase === 'Error' ? owner.message : undefined,
      finishedAt: phase === 'Running' ? undefined : lastEnd,
    });
  }

  /** Gives the containers that no other waits for. */
  addContainers(pod: GraphNode, containers: Recorded['containers']): GraphNode[] {
    if (containers.length === 0) return [];
    const nodes = new Map(containers.map(({ name }) => [name, this.#addContainer(pod, name)]));
    for (const { name, after = [] } of containers) {
      const node = nodes.get(name);
      for (const parent of after.length > 0 ? after.map((other) => nodes.get(other)) : [pod])
        if (node) parent?.children.add(node);
    }
    return [...nodes.values()].filter(({ children }) => children.size === 0);
  }

  #addContainer(pod: GraphNode, name: string): GraphNode {
    const running = pod.record?.containers?.get(name);
    const result = pod.record?.pod?.containers.find((container) => container.name === name) ?? running?.result;
    return this.#add({
      type: 'Container',
      displayName: name,
      boundary: pod,
      scope: pod.scope,
      info: pod.info,
      ...(result ? endOf(result, pod) : { phase: running ? 'Running' : 'Pending' }),
      name: extend(pod.name, `.${name}`),
      startedAt: (result ?? running)?.startedAt ?? pod.startedAt,
      finishedAt: result && (result.finishedAt ?? pod.finishedAt),
    });
  }

  #add(fields: Omit<GraphNode, 'id' | 'children'>): GraphNode {
    const plain = idOf(fields.name, this.#run);
    let id = plain;
    for (let suffix = 1; this.#ids.has(id); suffix++) id = `${plain}-${suffix}`;
    this.#ids.add(id);
    const node = Object.assign(fields, { id, children: new Set<GraphNode>() });
    this.nodes.push(node);
    return node;
  }
}

/** A fault in its input kept it from its body. Upstream types such a node Skipped, and its group is an Error. */
export function wasRefused({ outcome, children, pod }: NodeRecord): boolean {
  return outcome?.detail !== undefined && children.length === 0 && !pod;
}

function endOf({ state, exitCode }: ContainerResult, pod: GraphNode): Pick<GraphNode, 'phase' | 'message'> {
  if (state === 'skipped') return { phase: 'Error', message: 'it never started' };
  if (state !== 'exited') return { phase: pod.phase, message: pod.message };
  return exitCode === 0 ? { phase: 'Succeeded' } : { phase: 'Failed', message: `Error (exit code ${exitCode})` };
}

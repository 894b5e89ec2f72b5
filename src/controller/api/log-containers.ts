// Whose logs there are to read. A step ends on its agent's word, so the journal is often ahead of the kubelet, which
// serves no log until it has seen the container start, and is sure to have the last lines only once it has seen it end.
import type { History, NodeRecord } from '../../kernel/index.ts';
import { PODS, type KubeObject } from '../../kubernetes/index.ts';
import { listAt, textAt, valueAt } from '../../manifests/index.ts';
import { AGENT, INSTALLER } from '../../runtimes/kubernetes/layout.ts';
import { dnsLabel, GENERATION_LABEL, nodeLabel } from '../../runtimes/kubernetes/names.ts';
import type { RunSummary } from '../../server/backend.ts';
import { NODE_LABEL, RUN_LABEL } from '../names.ts';
import type { Caller } from './caller.ts';
import { refuse } from './refusals.ts';

/** A kubelet that is further behind than this may never catch up. */
const KUBELET_PATIENCE_MS = 30_000;

export interface LogContainer {
  /** Sorts as they are read. */
  readonly id: string;
  readonly node: NodeRecord;
  readonly pod: string;
  readonly name: string;
  readonly label: string;
  /** By the kubelet's account. */
  readonly state: 'waiting' | 'running' | 'terminated';
  /** The journal knows of a start or an end that the kubelet doesn't. */
  readonly isBehind: boolean;
}

/** The steps' containers, in the pods that are still there. */
export async function containersOf(
  caller: Caller,
  run: RunSummary,
  history: History,
  keys: ReadonlySet<string> | undefined,
): Promise<LogContainer[]> {
  const wanted = [...history.nodes.values()].filter(({ key }) => keys?.has(key) ?? true);
  const byLabel = new Map(wanted.map((node) => [nodeLabel(node.key), node]));
  const narrowing = keys && byLabel.size <= 20 ? `,${NODE_LABEL} in (${[...byLabel.keys()].join(',')})` : '';
  const found: LogContainer[] = [];
  try {
    const pods = caller.controller.resources(PODS, run.namespace);
    for await (const { items } of pods.pages({ labelSelector: `${RUN_LABEL}=${run.uid}${narrowing}` })) {
      for (const pod of items) {
        const { [NODE_LABEL]: label = '', [GENERATION_LABEL]: generation } = pod.metadata.labels ?? {};
        const node = byLabel.get(label);
        if (node && Number(generation) >= node.generation) found.push(...containersIn(pod, node));
      }
    }
  } catch (error) {
    refuse(error);
  }
  return found.sort((a, b) => (a.id < b.id ? -1 : 1));
}

/** Whether a reader who would have been done at `doneAt` must look again. */
export function isAnyAwaited(containers: readonly LogContainer[], doneAt: number): boolean {
  const staleBefore = Date.now() - KUBELET_PATIENCE_MS;
  return containers.some(({ isBehind, node }) => isBehind && Math.min(node.finishedAt ?? doneAt, doneAt) > staleBefore);
}

/** The time up to which a look at `now` finds every line. A container that seems to wait may have printed already. */
export function readableUpTo(containers: readonly LogContainer[], now: number): number {
  const unread = containers.filter(({ state, isBehind, node }) => state === 'waiting' && (isBehind || !node.pod));
  const earliest = unread.reduce((time, { node }) => Math.min(time, node.startedAt), now);
  return Math.max(earliest, now - KUBELET_PATIENCE_MS);
}

export function containersIn(pod: KubeObject, node: NodeRecord): LogContainer[] {
  const states = new Map(
    listAt(pod, 'status', 'containerStatuses').map((each) => [textAt(each, 'name'), valueAt(each, 'state')]),
  );
  const recorded = node.pod?.containers ?? [...(node.containers ?? [])].map(([name, each]) => ({ name, ...each }));
  const records = new Map(recorded.map((each) => [dnsLabel(each.name), each]));
  return listAt(pod, 'spec', 'containers').flatMap((container, index) => {
    const name = textAt(container, 'name') ?? '';
    if (name === AGENT || name === INSTALLER) return [];
    const state = (['terminated', 'running'] as const).find((each) => valueAt(states.get(name), each)) ?? 'waiting';
    const { label = node.name, startedAt } = records.get(name) ?? {};
    const isBehind = startedAt !== undefined && (node.pod ? state !== 'terminated' : state === 'waiting');
    const id = `${node.startedAt}/${pod.metadata.name}/${String(index).padStart(4, '0')}`;
    return { id, node, pod: pod.metadata.name, name, label, state, isBehind };
  });
}

import { inform, isForbidden, type KubeObject, type Resources } from '../../kubernetes/index.ts';
import { errorMessage, MachineError } from '../../system/index.ts';
import { NODE_LABEL, RUN_LABEL } from './names.ts';

interface ContainerState {
  readonly reason?: string;
  readonly message?: string;
  readonly exitCode?: number;
}

export interface ContainerStatus {
  readonly name: string;
  readonly image?: string;
  readonly state?: { readonly [state in 'waiting' | 'running' | 'terminated']?: ContainerState };
}

/** What is kept of a pod. */
export interface PodState extends KubeObject {
  readonly spec: { readonly nodeName?: string };
  readonly status?: {
    readonly phase?: string;
    readonly reason?: string;
    readonly message?: string;
    readonly conditions?: readonly ({ readonly type: string; readonly status: string } & ContainerState)[];
    readonly initContainerStatuses?: readonly ContainerStatus[];
    readonly containerStatuses?: readonly ContainerStatus[];
  };
}

/** `isGone` comes with the last that was seen of a deleted pod. */
type Listener = (pod: PodState, isGone: boolean) => void;

/** How long the first list may fail before the cluster counts as out of reach. */
const PATIENCE_MS = 60_000;

/** The pods of one run, as they change. */
export class PodWatch {
  readonly synced: Promise<void>;
  readonly #byNode = new Map<string, Map<string, PodState>>();
  readonly #listeners = new Map<string, Set<Listener>>();

  constructor(pods: Resources<PodState>, runUid: string, signal: AbortSignal) {
    const since = Date.now();
    this.synced = new Promise((resolve, reject) => {
      const informer = inform(pods, {
        labelSelector: `${RUN_LABEL}=${runUid}`,
        trim: stateOf,
        onChange: (pod) => this.#tell(stateOf(pod), false),
        onDelete: (pod) => this.#tell(pod, true),
        onError(error) {
          if (!isForbidden(error) && Date.now() - since < PATIENCE_MS) return;
          reject(new MachineError(`can't list the run's pods: ${errorMessage(error)}`, { cause: error }));
        },
        signal,
      });
      void informer.synced.then(resolve);
    });
    this.synced.catch(() => undefined);
  }

  /** Those of one node, in any generation; or all. */
  pods(node?: string): PodState[] {
    const groups = node === undefined ? [...this.#byNode.values()] : [this.#byNode.get(node)];
    return groups.flatMap((group) => [...(group?.values() ?? [])]);
  }

  /** Tells of every change to the pods of a node. Returns how to stop listening. */
  follow(node: string, listener: Listener): () => void {
    const listeners = this.#listeners.get(node) ?? new Set();
    this.#listeners.set(node, listeners.add(listener));
    return () => {
      if (listeners.delete(listener) && listeners.size === 0) this.#listeners.delete(node);
    };
  }

  #tell(pod: PodState, isGone: boolean): void {
    const { uid, labels } = pod.metadata;
    const node = labels?.[NODE_LABEL] ?? '';
    const group = this.#byNode.get(node) ?? new Map<string, PodState>();
    if (isGone) group.delete(uid);
    else group.set(uid, pod);
    if (group.size > 0) this.#byNode.set(node, group);
    else this.#byNode.delete(node);
    for (const listener of this.#listeners.get(node) ?? []) listener(pod, isGone);
  }
}

/** A controller keeps every pod of a run until the run ends, and most of a pod is its spec. */
function stateOf(pod: PodState): PodState {
  return { ...pod, metadata: { ...pod.metadata, annotations: undefined }, spec: { nodeName: pod.spec.nodeName } };
}

export function statusesOf({ status }: PodState): ContainerStatus[] {
  return [...(status?.initContainerStatuses ?? []), ...(status?.containerStatuses ?? [])];
}

export const hasEnded = ({ status }: PodState): boolean => status?.phase === 'Succeeded' || status?.phase === 'Failed';

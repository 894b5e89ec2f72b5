import type { SavedArtifact } from './artifacts.ts';

// Journals store these, so a field may be added but never changed.

export interface PodResult {
  /**
   * `failed`: a container exited badly or ran past its own timeout. `timedOut`: the pod ran past the plan's.
   * `stopped`: its signal was aborted. `error`: the plan could not be carried out, say for a missing Secret or image.
   */
  readonly outcome: 'succeeded' | 'failed' | 'timedOut' | 'stopped' | 'error';
  readonly message?: string;
  /** A `ClusterCause` may come with any outcome but success. */
  readonly errorCause?: 'image' | 'config' | 'artifact' | 'output' | 'sidecar' | ClusterCause;
  /** Init containers, sidecars and main containers, in the plan's order. */
  readonly containers: readonly ContainerResult[];
  readonly outputs?: ContainerResult['outputs'];
  /** The node of a cluster that it ran on. */
  readonly host?: string;
}

/** What only befalls a real pod. `pod`: the cluster would not make it, or could not start it. */
type ClusterCause = 'pod' | 'unschedulable' | 'memory' | 'evicted' | 'deleted';

export interface ContainerResult {
  readonly name: string;
  readonly label: string;
  readonly role: 'init' | 'sidecar' | 'main';
  /** `skipped`: it never got its turn. `guarded`: a guard did not hold. `stopped`: windlass ended it. */
  readonly state: 'exited' | 'timedOut' | 'stopped' | 'skipped' | 'guarded';
  /** As a shell gives it: 127 for a missing command, 128 plus the number of a fatal signal. */
  readonly exitCode?: number;
  /** It is why the pod failed. */
  readonly blamed?: boolean;
  /** It did not run: a mock answered for it. */
  readonly mocked?: boolean;
  readonly startedAt?: number;
  readonly finishedAt?: number;
  readonly stdout?: string;
  readonly outputs?: readonly { readonly name: string; readonly value: string }[];
  readonly artifacts?: readonly SavedArtifact[];
}

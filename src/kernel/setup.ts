import type { ClusterAccess } from '../kubernetes/index.ts';
import type { ArtifactStore, ConfigSource, ContainerLog, ContainerPlan, PodDriver, Runtime } from '../pod/index.ts';
import type { Clock } from './clock.ts';
import type { History } from './history.ts';
import type { JournalEvent, Signal } from './journal.ts';
import type { Limiter } from './limiter.ts';
import type { MetricSink } from './metrics.ts';

/** What an entry point gives the kernel for one run. */
export interface RunSetup {
  readonly journal: Journal;
  readonly clock: Clock;
  readonly driver: PodDriver;
  /** Caps the pods that run at once. Runs may share one. */
  readonly jobs: Limiter;
  readonly locks: Locks;
  readonly world: World;
  /** Aborting it stops the pods and leaves the run unfinished, to be resumed. */
  readonly halt: AbortSignal;
  /** Pods outlive the engine, so time without one counts towards deadlines. */
  readonly podsRunOn?: boolean;
  /** Delivers the signals numbered above `after`, in order, until the returned function is called. */
  subscribe(after: number, deliver: (signal: Signal, id: number) => void): () => void;
  openLog(key: string, container: ContainerPlan, generation: number): ContainerLog;
  /** Hides Secrets' values in an outcome's message, which may quote a step's output. */
  mask?(text: string): string;
  /** Sees each event as it happens, a moment before it is committed. `committed` waits for all so far, or gives false. */
  observe?(event: JournalEvent, history: History, committed: () => Promise<boolean>): void;
}

/** A run's events, in segments that are each stored whole or not at all. It has one writer. */
export interface Journal {
  /** All that it says so far, for the writer to go on with. */
  replay(): History;
  /** Once this resolves, the segment outlives the process. */
  append(segment: readonly JournalEvent[]): Promise<void>;
}

/** What a journalled effect may touch. */
export interface World {
  readonly artifacts: ArtifactStore;
  readonly config: ConfigSource;
  /** In place of `config` where Secrets are not all at hand: reads these with a ServiceAccount's rights. */
  secretsAs?(account: string, names: readonly string[], signal: AbortSignal): Promise<ConfigSource>;
  readonly connect: Runtime['connect'];
  readonly memo: MemoCache;
  /** Only for a run on a cluster. */
  readonly cluster?: ClusterAccess;
  readonly metrics?: MetricSink;
}

/** Outlives runs. */
export interface MemoCache {
  get(cache: string, key: string): Promise<{ readonly value: unknown; readonly storedAt: number } | undefined>;
  put(cache: string, key: string, value: unknown): Promise<void>;
}

export interface LockRequest {
  /** A mutex is a lock with a limit of one. Names are shared by all runs. */
  readonly locks: readonly { readonly name: string; readonly limit: number }[];
  /** Higher goes first, then whoever has waited longest. */
  readonly priority: number;
}

export interface Locks {
  /** Takes all the locks at once for the node `key`. Gives false if the signal is aborted first. */
  acquire(key: string, request: LockRequest, signal: AbortSignal, onWait: () => void): Promise<boolean>;
  release(key: string): void;
}

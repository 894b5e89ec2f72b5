import type { Script } from './driver/acting.ts';
import type { ArtifactStore } from './artifacts.ts';
import type { ConfigRef, ContainerPlan, PodPlan } from './plan.ts';
import type { ContainerResult, PodResult } from './result.ts';
import type { Attachment, OutputListener, Runtime } from './runtime.ts';

/** The Secrets and ConfigMaps of a run's namespace. */
export type ConfigSource = (ref: ConfigRef) => ReadonlyMap<string, Buffer> | undefined;

/** What the driver needs to run the pods of one run. */
export interface DriverSetup {
  readonly runtime: Runtime;
  readonly config: ConfigSource;
  readonly artifacts: ArtifactStore;
  /** Pods' volumes and scratch files go here. */
  readonly podsFolder: string;
  /** Those of pods that failed are moved here, for a shell. Left out, none are kept. */
  readonly keptFolder?: string;
  readonly claimFolders: { readonly run: string; readonly home: string };
  /** Applies the user's `--image` options. The driver drops the tag of a reference that also has a digest. */
  readonly mapImage: (reference: string) => string;
  /** For each stream of a log that is saved as an artifact. */
  readonly logLines?: () => LogLines;
}

/** Turns the chunks of one stream into whole lines, with Secrets' values hidden. What it gives lasts until its next call. */
export interface LogLines {
  /** The lines that this chunk completes, if any. */
  push(chunk: Buffer): Buffer | undefined;
  /** A last line that had no newline. */
  end(): Buffer | undefined;
}

/** Takes a container's output. `end` flushes it. */
export interface ContainerLog {
  readonly write: OutputListener;
  end(): void;
}

export interface PodDriver {
  /** Resolves once nothing of the pod runs any more. Its files stay until `remove`. */
  run(plan: PodPlan, attempt: PodAttempt): Promise<PodResult>;
  /** Deletes a pod's files, also those that a killed engine left. */
  remove(id: string): Promise<void>;
  /** Gives the user a shell in a pod that has ended, and gives its exit code. What stands in the way is a `PlanError`. */
  shell?(plan: PodPlan, request: ShellRequest): Promise<number>;
}

export interface ShellRequest extends Pick<Attachment, 'hasTerminal' | 'signal'> {
  /** The `PodAttempt`'s. */
  readonly id: string;
  readonly container: string;
  readonly ended: readonly ContainerResult[];
  /** The image or runtime is another than the step had, so what it wrote outside its volumes won't fit. */
  readonly isElsewhere?: boolean;
  /** Runs in place of a shell. */
  readonly command?: readonly string[];
  /** Called just before the user has the terminal, with the container's own command and what is left of its files. */
  onOpen(found: { readonly argv: readonly string[]; readonly hasVolumes: boolean; readonly hasChanges: boolean }): void;
}

export interface PodAttempt {
  /** The same on every resume, and safe as a file name. */
  readonly id: string;
  /**
   * How many times the run had been retried when this pod's node started; left out, never. A pod that an earlier
   * generation left under the same `id` is another pod, and must not be adopted.
   */
  readonly generation?: number;
  /** Aborting it stops the containers: SIGTERM, then SIGKILL after the grace period. */
  readonly signal: AbortSignal;
  /** Aborting it cuts the grace period short. */
  readonly hurry: AbortSignal;
  /**
   * Init and main containers that ended under an engine that was killed. If the pod's volumes are still there,
   * the driver takes them over and doesn't run these again.
   */
  readonly finished: readonly ContainerResult[];
  /** The containers that are mocked, and what they do in place of running. */
  readonly script?: Script;
  openLog(container: ContainerPlan): ContainerLog;
  onContainerStart(container: ContainerPlan): void;
  /** For an init or main container that ended by itself. No container that waits for it starts until this resolves. */
  onContainerEnd(result: ContainerResult): Promise<void>;
  /** Says why the pod is held up, once that has lasted a while; and with no reason, that it no longer is. */
  readonly onWaiting?: (reason?: string) => void;
  /** A real pod now exists under this name, which differs from the plan's if that was taken. */
  readonly onPlaced?: (name: string) => void;
  /** A daemon has passed its probes. */
  onReady(ip: string): void;
}

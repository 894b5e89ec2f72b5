import type { Duplex } from 'node:stream';
import type { Limits, PodPlan, PullPolicy } from './plan.ts';
import type { RegistryLogin } from './credentials/registry-logins.ts';

/** Where containers come from. One instance serves one run. A broken machine is a `MachineError`. */
export interface Runtime {
  readonly name: string;
  /** A container's user may be neither the engine's nor root, and the engine can't give it a file. */
  readonly hasOtherUsers?: boolean;
  /** Makes the image usable and says how it wants to be started. Rejects with a `PlanError` if it can't be had. */
  prepareImage(reference: string, signal: AbortSignal, pull?: PullRequest): Promise<Image>;
  createPod(spec: PodSpec, signal: AbortSignal): Promise<Pod>;
  /** Where containers outlive a killed engine: whether the pod with this `PodSpec.folder` will have `survivors`. */
  hasSurvivors?(folder: string): Promise<boolean>;
  /** Where containers outlive `Pod.remove`: deletes them, once their pod's result is safe. */
  discardPod?(folder: string): Promise<void>;
  /** For a runtime that has a quicker way to be rid of a pod's whole folder than deleting it in this process. */
  readonly removeFolder?: (folder: string) => Promise<void>;
  /** A TCP connection as this run's pods would make it, so that it reaches daemons too. */
  connect(host: string, port: number, signal: AbortSignal): Promise<Duplex>;
  /** Whether this is the address of one of the run's pods, which no proxy could reach. */
  readonly isPodAddress?: (host: string) => boolean;
  /** Ends whatever the runtime still holds. */
  close(): Promise<void>;
}

/** What a pod says about getting an image from its registry. */
export interface PullRequest {
  readonly policy?: PullPolicy;
  /** From the pod's pull secrets: those that match the image, to be tried in order before the user's own. */
  readonly logins?: readonly RegistryLogin[];
  /** Pull secrets that the pod names and nobody supplied, for the message if the registry refuses. */
  readonly missingSecrets?: readonly string[];
  /** An `Image.version` to use whatever the tag means now, if it is still on this machine. */
  readonly pinned?: string;
}

export interface Image {
  /** What the runtime was asked for, passed back to it in `ContainerSpec`. */
  readonly reference: string;
  /** For an image of a registry: what tells it from others that have had its tag. */
  readonly version?: string;
  readonly entrypoint: readonly string[];
  readonly cmd: readonly string[];
  readonly env: readonly (readonly [name: string, value: string])[];
  readonly workingDir?: string;
  /** `user`, `uid`, `user:group` or `uid:gid`. */
  readonly user?: string;
}

export interface PodSpec {
  /** At most 63 letters, digits, dots and dashes. */
  readonly hostname: string;
  /** The runtime's own folder for this pod, which may hold what a killed engine left. `Pod.remove` deletes it. */
  readonly folder: string;
  /** Some of its containers listen for others: it has sidecars, is a daemon, or runs containers side by side. */
  readonly serves: boolean;
  /** `Pod.connect` will be called. */
  readonly isProbed?: boolean;
  readonly hostAliases: NonNullable<PodPlan['hostAliases']>;
}

export interface Pod {
  readonly ip: string;
  /** By name: containers that a killed engine started, and that have run on or ended by themselves. */
  readonly survivors?: ReadonlyMap<string, Survivor>;
  /** Where a container with these mounts finds `path`. Only a runtime that can't mount changes it. */
  pathFor(path: string, mounts: readonly BindMount[]): string;
  start(spec: ContainerSpec, onOutput: OutputListener, signal: AbortSignal): Promise<Container>;
  /** Runs a container on this process's own input and output, to its end, and gives the exit code. */
  attach?(spec: ContainerSpec, attachment: Attachment): Promise<number>;
  /** A TCP connection from inside the pod. */
  connect(host: string, port: number, signal: AbortSignal): Promise<Duplex>;
  /** Kills what still runs, waits for it, and deletes the containers' files. */
  remove(): Promise<void>;
}

export interface Attachment {
  /** A folder that `Container.keepChanges` made, from which the container's own files start. */
  readonly changes?: string;
  /** This process's input and output are a terminal, and the container's are to be one. */
  readonly hasTerminal: boolean;
  /** The command is a shell, which looks after its children and signals as an init would. */
  readonly isShell: boolean;
  /** Aborting it kills the container. */
  readonly signal: AbortSignal;
}

export interface Survivor {
  readonly startedAt: number;
  /** How many tries came before it. */
  readonly retry: number;
  /** How much of each stream the killed engine passed on, and how much of that was whole lines. */
  readonly delivered: Readonly<Record<Stream, { readonly bytes: number; readonly lineBytes: number }>>;
  /** In place of `Pod.start`. The output comes again from its first byte. */
  adopt(spec: ContainerSpec, onOutput: OutputListener): Promise<Container>;
}

export type Stream = 'stdout' | 'stderr';

/**
 * The chunk is only lent: a listener copies what it keeps. Allocating each would cost more than all else about a log.
 * While a returned promise is pending, the runtime reads no more from that container.
 */
export type OutputListener = (stream: Stream, chunk: Buffer) => Promise<void> | undefined;

/** A container with nothing left to resolve. */
export interface ContainerSpec {
  readonly name: string;
  readonly image: Image;
  readonly argv: readonly string[];
  /** The whole environment, the image's included. The runtime adds `HOME`, `PATH` and `HOSTNAME` if they are missing. */
  readonly env: ReadonlyMap<string, string>;
  /** Made if it doesn't exist. Left out, the runtime chooses. */
  readonly workingDir?: string;
  /** As `Image.user`; `:gid` changes the group alone. */
  readonly user?: string;
  /** Parents before their children. */
  readonly mounts: readonly BindMount[];
  readonly readOnlyRoot?: boolean;
  readonly privileged?: boolean;
  readonly limits?: Limits;
  /** For its `HOME`, owned by its user, until it exits. `HomeLoans` does the work. */
  readonly homeFiles?: readonly PrivateFile[];
}

export interface PrivateFile {
  readonly path: string;
  readonly content: string;
}

export interface BindMount {
  /** A file or folder on this machine. */
  readonly source: string;
  readonly target: string;
  readonly readOnly: boolean;
  /** The user named it, so it isn't the engine's to delete. */
  readonly isUsers?: boolean;
  /** Other pods may use it later. */
  readonly isClaim?: boolean;
}

export interface Container {
  /** The exit code, once all its output is delivered and its background processes are gone. */
  readonly exited: Promise<number>;
  kill(signal: 'SIGTERM' | 'SIGKILL'): void;
  /** Runs a command beside the running one, with its files, environment and user, and gives the exit code. */
  exec(argv: readonly string[], signal: AbortSignal): Promise<number>;
  /**
   * After the exit: a path on this machine that holds what the container saw at `path`, if anything was there.
   * Links are followed as the container would follow them, so they never lead to this machine's files.
   */
  locate(path: string): Promise<string | undefined>;
  /** Last of all: makes `folder`, beside the `PodSpec`'s, with what it wrote outside its volumes, if that can be kept. */
  keepChanges?(folder: string): Promise<void>;
}

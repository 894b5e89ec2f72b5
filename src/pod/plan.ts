import type { ArtifactInput, ArtifactOutput } from './artifacts.ts';
import type { ClusterPod, ClusterVolume, KubernetesFields } from './cluster-plan.ts';

/** What to run, as plain data in the shape of a Kubernetes pod. It names Secrets and never holds their values. */
export interface PodPlan {
  readonly name: string;
  readonly volumes: readonly Volume[];
  readonly files: readonly PlacedFile[];
  /** Fetched before the first init container starts. */
  readonly artifacts?: readonly ArtifactInput[];
  /** Run one at a time, before anything else. */
  readonly initContainers: readonly ContainerPlan[];
  /** Ready before the first main container starts, and stopped after the last has ended. */
  readonly sidecars: readonly ContainerPlan[];
  readonly containers: readonly ContainerPlan[];
  /** Counted from the pod's start, so time spent queueing is free. */
  readonly timeoutMs?: number;
  /** Between SIGTERM and SIGKILL. Left out, it is 30 seconds, and 2 for sidecars and daemons. */
  readonly gracePeriodMs?: number;
  /** The pod serves others until it is stopped, and is ready when its main containers are. */
  readonly daemon?: boolean;
  /** Read once, when the pod has ended, however it ended. A file that isn't there is left out of the result. */
  readonly outputs?: readonly ({ readonly name: string } & VolumePath)[];
  /** Names of Secrets with logins to registries. As in Kubernetes, one that is missing is passed over. */
  readonly pullSecrets?: readonly string[];
  readonly hostAliases?: readonly { readonly ip: string; readonly hostnames: readonly string[] }[];
  readonly cluster?: ClusterPod;
}

export interface ContainerPlan {
  /** Upstream's container name, unique in the pod. */
  readonly name: string;
  /** What stands between the brackets of its log lines. */
  readonly label: string;
  readonly image: Value;
  readonly pullPolicy?: PullPolicy;
  /** Replaces the image's entrypoint and default command. `$(VAR)` expands as in Kubernetes, also in `args` and `env`. */
  readonly command?: readonly Value[];
  readonly args?: readonly Value[];
  /** With no `command`, `args` follow the image's default command when it has no entrypoint, as Tekton has it. */
  readonly keepDefaultCommand?: boolean;
  readonly workingDir?: Value;
  readonly envFrom?: readonly EnvSource[];
  readonly env: readonly EnvVar[];
  readonly mounts: readonly Mount[];
  readonly runAsUser?: number;
  readonly runAsGroup?: number;
  readonly runAsNonRoot?: boolean;
  readonly readOnlyRoot?: boolean;
  readonly privileged?: boolean;
  readonly limits?: Limits;
  /** While the container runs, the files for these logins are in its home folder, and in the folder `at`. */
  readonly credentials?: { readonly logins: readonly Login[]; readonly at: VolumePath };
  readonly startupProbe?: Probe;
  readonly readinessProbe?: Probe;

  /** Main containers that must end well first. If one doesn't, this one is skipped. */
  readonly after?: readonly string[];
  /** All must hold, or the container is skipped and those after it still run. */
  readonly guards?: readonly Guard[];
  readonly timeoutMs?: number;
  /** A non-zero exit is recorded, and counts as ending well. */
  readonly continueOnError?: boolean;
  /** Further tries after a non-zero exit. */
  readonly retry?: { readonly retries: number; readonly delayMs: number };
  /** Keep standard output in the result, besides logging it. */
  readonly captureStdout?: boolean;
  /** Container paths, inside a volume, that receive a copy of the stream. */
  readonly stdoutPath?: Value;
  readonly stderrPath?: Value;
  /** Each receives the exit code before a later container starts. */
  readonly exitCodeFiles?: readonly VolumePath[];
  /** Read when the container has ended, however it ended. A file that isn't there is left out of the result. */
  readonly outputs?: readonly {
    readonly name: string;
    readonly path: string;
    /** A folder in the file's place is left out too, and is no fault. */
    readonly hasDefault?: boolean;
  }[];
  readonly artifacts?: readonly ArtifactOutput[];
  /** The container's fields that have none here, such as `resources`, `ports`, `lifecycle` and its whole `securityContext`. */
  readonly cluster?: KubernetesFields;
}

/** Left out, it is `Always` for the tag `latest` or none, and otherwise `IfNotPresent`. */
export type PullPolicy = 'Always' | 'IfNotPresent' | 'Never';

/** Not every runtime can enforce these. */
export interface Limits {
  readonly memoryBytes?: number;
  readonly milliCpus?: number;
}

/** Text, with parts that only the pod can fill in. What they yield is never scanned again. */
export type Value = string | readonly (string | LatePart)[];

export type LatePart =
  /** Data, such as another pod's output, in which `$(VAR)` and `$$` mean nothing. */
  | { readonly kind: 'verbatim'; readonly text: string }
  /** A path inside one of the container's volumes. A runtime that can't mount moves it. */
  | { readonly kind: 'path'; readonly path: string }
  /** An output of a container that ended earlier. */
  | {
      readonly kind: 'output';
      readonly container: string;
      readonly output: string;
      /** Reads the output as JSON and walks into it; `{name}` picks the list item with that name. */
      readonly select?: readonly (string | number | { readonly name: string })[];
      /** The selected list becomes one element each of `command`, `args` or a guard's `values`. */
      readonly spread?: boolean;
      /** The reference as written and its `file:line:column`, for the error when there is no such value. */
      readonly origin: string;
    };

export type Guard =
  | { readonly input: Value; readonly operator: 'in' | 'notin'; readonly values: readonly Value[] }
  | { readonly cel: Value };

export interface ConfigRef {
  readonly kind: 'Secret' | 'ConfigMap';
  readonly name: string;
  readonly optional?: boolean;
}

/** A Secret of one of Kubernetes' credential types, and what it logs in to. */
export type Login = { readonly secret: string } & (
  | { readonly kind: 'git-basic' | 'git-ssh' | 'docker-basic'; readonly url: string }
  | { readonly kind: 'docker-config' | 'docker-cfg' }
);

export type EnvVar = (
  | { readonly name: string; readonly value: Value }
  | { readonly name: string; readonly from: ConfigRef; readonly key: string }
  | { readonly name: string; readonly field: 'podIP' | 'hostIP' | 'nodeName' }
) & {
  /** Its `valueFrom` as written, where only the kubelet knows the true value: a field, a resource or a file's key. */
  readonly cluster?: KubernetesFields;
};

export interface EnvSource {
  readonly from: ConfigRef;
  readonly prefix?: string;
}

export type Volume = { readonly name: string } & VolumeSource;

export type VolumeSource =
  /** New for this pod. */
  (
    | { readonly kind: 'empty' }
    /** Shared by the pods of one run or, with `scope: 'home'`, by every run. */
    | { readonly kind: 'claim'; readonly claim: string; readonly scope: 'run' | 'home'; readonly readOnly?: boolean }
    | { readonly kind: 'host'; readonly path: string; readonly create?: 'folder' | 'file' }
    /** Read-only files: Kubernetes' secret, configMap, downwardAPI and projected volumes. */
    | { readonly kind: 'projected'; readonly sources: readonly Projection[]; readonly defaultMode?: number }
  ) & { readonly cluster?: ClusterVolume };

export type Projection =
  | {
      readonly from: ConfigRef;
      /** Left out, every key becomes a file of its own name. */
      readonly items?: readonly { readonly key: string; readonly path: string; readonly mode?: number }[];
    }
  | { readonly path: string; readonly content: string; readonly mode?: number };

export interface Mount {
  readonly volume: string;
  readonly path: string;
  readonly subPath?: string;
  /** A `subPath` in which `$(VAR)` expands. */
  readonly subPathExpr?: string;
  readonly readOnly?: boolean;
  /** `mountPropagation` and `recursiveReadOnly`. */
  readonly cluster?: KubernetesFields;
}

export interface VolumePath {
  readonly volume: string;
  readonly path: string;
}

/** A file, or with no `content` a folder, put into a volume. */
export interface PlacedFile extends VolumePath {
  readonly content?: Value;
  readonly mode?: number;
  /** Placed just before this container starts, whose view of the pod fills the late parts; otherwise at the pod's start. */
  readonly container?: string;
}

export interface Probe {
  readonly check:
    | { readonly kind: 'exec'; readonly command: readonly string[] }
    | { readonly kind: 'tcp'; readonly port: number; readonly host?: string }
    | {
        readonly kind: 'http';
        readonly port: number;
        readonly host?: string;
        readonly path: string;
        readonly scheme: 'http' | 'https';
        readonly headers: readonly { readonly name: string; readonly value: string }[];
      };
  readonly initialDelayMs: number;
  readonly periodMs: number;
  readonly timeoutMs: number;
  readonly successThreshold: number;
  readonly failureThreshold: number;
}

import type { Fence } from '../../http/index.ts';
import type { PullSettings } from '../../images/index.ts';
import type { KubeClient, OwnerReference } from '../../kubernetes/index.ts';
import type { PodDriver, RepositoryLocation, Runtime } from '../../pod/index.ts';

/** What the driver needs to run the pods of one run on a cluster. */
export interface ClusterSetup {
  readonly client: KubeClient;
  /** Nothing outside it is read or made. */
  readonly namespace: string;
  readonly run: { readonly uid: string; readonly name: string };
  /** For all that the run makes, besides `windlass.dev/run`. */
  readonly labels?: Readonly<Record<string, string>>;
  /** Owns the run's claims, and its pods unless `podOwner` says otherwise. */
  readonly owner?: OwnerReference;
  /** Asked just before a pod is made, with the `id` of its attempt. */
  readonly podOwner?: (id: string) => Promise<OwnerReference | undefined>;
  readonly mapImage: (reference: string) => string;
  /** An image made by the Containerfile, used as it is written. Left out, stock images are used, and mapped. */
  readonly agentImage?: string;
  /** For reading the configuration of an image whose step has no command. */
  readonly registries: PullSettings & { readonly cacheFolder: string };
  /** Where such a reading may not connect. Within a fence, it uses none of this machine's logins either. */
  readonly fence?: Fence;
  /** A pod stays when it has ended, for its logs: `remove` only lets it finish. */
  readonly keepsPods?: boolean;
  /** Steps' output stays in their containers' logs, and `openLog` is never called. */
  readonly skipsLogs?: boolean;
  /** How long a pod may be kept from starting, say for want of a node. Left out, until its timeout: nodes may be added. */
  readonly stuckMs?: number;
  /** Keeps the artifacts that name no server. Without it, they are refused. */
  readonly repository?: EngineRepository;
  /** Finds the objects that the user gave as files, which stand before the cluster's own. */
  readonly supplied?: (kind: SuppliedKind, name: string) => SuppliedObject | undefined;
  readonly warn: (message: string) => void;
}

export type SuppliedKind = 'Secret' | 'ConfigMap' | 'PersistentVolumeClaim' | 'ServiceAccount';

/** As it would be sent to the API server. */
export type SuppliedObject = Readonly<Record<string, unknown>>;

/** A repository beside the engine. Its objects, which may be folders, travel to and from pods as one file each. */
export interface EngineRepository {
  /** Where such files may be put for a while. */
  readonly scratchFolder: string;
  /** Resolves to false when the location holds nothing. */
  pack(location: RepositoryLocation, file: string, signal: AbortSignal): Promise<boolean>;
  unpack(file: string, location: RepositoryLocation, signal: AbortSignal): Promise<void>;
}

/** When the engine halts, pods run on, and the next `run` of the same attempt adopts them. */
export interface ClusterDriver extends PodDriver {
  /** Reaches the run's pods through the API server, and anything else directly. */
  readonly connect: Runtime['connect'];
  readonly isPodAddress: (host: string) => boolean;
  /**
   * Ends the watch. For a run that has ended, it also ends the pods that a crash left, deletes the copies of supplied
   * objects and, unless `keepsClaims`, the run's claims.
   */
  close(ending?: { readonly keepsClaims: boolean }): Promise<void>;
}

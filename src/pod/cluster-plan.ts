// What a plan says that only a real pod can honour. Dialects fill these in only for a run on a cluster.

/** A part of a Kubernetes object, as its API takes it, with every reference resolved. */
export type KubernetesFields = Readonly<Record<string, unknown>>;

export interface ClusterMetadata {
  readonly labels?: Readonly<Record<string, string>>;
  readonly annotations?: Readonly<Record<string, string>>;
}

export interface ClusterPod {
  /** Upstream's labels and annotations, and the user's. */
  readonly metadata: ClusterMetadata;
  readonly serviceAccountName: string;
  /**
   * The rest of the pod's spec, such as `nodeSelector` and the whole `securityContext`. It never holds what the plan
   * has a field for: containers, volumes, `hostAliases`, `imagePullSecrets`, the deadline or the grace period.
   */
  readonly spec: KubernetesFields;
  /** What the user gave upstream's own containers (`resources`, `securityContext`), for those that we add. */
  readonly helpers?: KubernetesFields;
  /** How long the pod may take to start before it fails. */
  readonly pendingTimeoutMs?: number;
}

export type ClusterVolume =
  /** The volume as written, but for its name: `{csi: …}`, `{emptyDir: {medium: …}}`. It overrules the plan's `kind`. */
  | { readonly source: KubernetesFields }
  /** What a claim with `scope: 'run'` is made from, with the name that upstream gives it. */
  | {
      readonly claimTemplate: {
        readonly metadata: ClusterMetadata & { readonly name: string };
        readonly spec: KubernetesFields;
      };
    };

/** How the user wants registries to be reached. */
export interface PullSettings {
  /** Use only what is cached. */
  readonly offline?: boolean;
  /** `REGISTRY=URL`, tried in order before the registry itself. */
  readonly registryMirrors?: readonly string[];
  /** Registries, as `host` or `host:port`, that may be spoken to without TLS. */
  readonly plainHttp?: readonly string[];
}

/** How far an image has come. Nothing is told of one that is ready in the cache. The last is `done` or `failed`. */
export interface PullProgress {
  readonly image: string;
  readonly stage: 'downloading' | 'unpacking' | 'done' | 'failed';
  readonly bytes: number;
  readonly totalBytes: number;
}

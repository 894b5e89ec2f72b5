/** How the user wants registries to be reached. */
export interface PullSettings {
  /** Use only what is cached. */
  readonly offline?: boolean;
  /** `REGISTRY=URL`, tried in order before the registry itself. */
  readonly registryMirrors?: readonly string[];
  /** Registries, as `host` or `host:port`, that may be spoken to without TLS. */
  readonly plainHttp?: readonly string[];
  /** With `registry-logins` among these, a registry is offered the pod's logins and not the user's. */
  readonly withheld?: readonly string[];
}

/** How far an image has come. Nothing is told of one that is ready in the cache. The last is `done` or `failed`. */
export interface PullProgress {
  readonly image: string;
  readonly stage: 'downloading' | 'unpacking' | 'done' | 'failed';
  readonly bytes: number;
  readonly totalBytes: number;
}

export interface Mirror {
  /** Whose images it serves; `*` is anyone's. */
  readonly registry: string;
  readonly scheme?: string;
  readonly host: string;
  /** Put before each repository's name: empty, or ending in a slash. */
  readonly prefix: string;
}

const HOST = String.raw`(?:[a-zA-Z0-9.-]+|\[[a-fA-F0-9:]+\])(?::\d{1,5})?`;
const MIRROR = new RegExp(String.raw`^(?:(\*|${HOST})=)?(?:(https?)://)?(${HOST})((?:/[a-z0-9][a-z0-9._-]*)*)/?$`);

export function isRegistryHost(written: string): boolean {
  return new RegExp(`^${HOST}$`).test(written) && URL.canParse(`https://${written}`);
}

/** Reads `[REGISTRY=][SCHEME://]HOST[/PREFIX]`. As with Docker, a mirror is Docker Hub's unless it says otherwise. */
export function parseMirror(written: string): Mirror | undefined {
  const [, registry = 'docker.io', scheme, host = '', path = ''] = MIRROR.exec(written) ?? [];
  if (!isRegistryHost(host)) return undefined;
  const prefix = `${path.replace(/^\/v2(?=\/|$)/, '')}/`.slice(1);
  return { registry: registry === 'index.docker.io' ? 'docker.io' : registry, scheme, host, prefix };
}

// What a user may ask for, under the names of the command's long flags. These types are also the library's, so this
// file imports nothing.

/** `NAME=VALUE`s. */
export type Pairs = ReadonlyMap<string, string> | Readonly<Record<string, string>>;

export interface NetworkOptions {
  /** Use only what is cached. */
  readonly offline?: boolean;
  /** `[REGISTRY=]URL`s to try before the registry itself. */
  readonly registryMirror?: readonly string[];
  /** Registries that may be spoken to without TLS. */
  readonly plainHttp?: readonly string[];
}

export interface LoadOptions {
  /** Files of `KEY=value` lines, by the name of the Secret that each supplies. */
  readonly secret?: Pairs;
  /** Also read the `.tekton` and `.argo` folders inside a folder, as `lint` does. */
  readonly hiddenPipelines?: boolean;
  /** What a Pipelines-as-Code folder is read for, such as `push`. Left out, a pull request. */
  readonly event?: string;
  /** These three are as for a run. They fill in Pipelines-as-Code's placeholders, which is done as files are read. */
  readonly param?: Pairs;
  readonly parameterFile?: string;
  readonly name?: string;
}

export interface InputOptions extends NetworkOptions {
  /** A reference that can't be resolved is a warning, and stays as text. */
  readonly keepUnresolved?: boolean;
  /** Also warn of what works here, but not on Tekton or Argo itself. */
  readonly portable?: boolean;
  /** Fetch every remote definition, and not only those that a run needs. */
  readonly fetch?: boolean;
  /** `PATTERN=PATH`s: local files to use in place of remote definitions. */
  readonly standIn?: readonly string[];
  readonly artifactHub?: string;
  readonly tektonHub?: string;
  /** @internal What a server keeps from those who submit to it. */
  readonly withheld?: readonly string[];
  /** @internal Surrounds each fetch of a remote definition, and may interrupt it. */
  readonly whileFetching?: <T>(address: string, work: (signal: AbortSignal) => Promise<T>) => Promise<T>;
  /** @internal Set if defaults were laid under the options: those that the user gave, all of which must find a use. */
  readonly typed?: this;
}

/** For the `kubernetes` runtime. */
export interface ClusterOptions {
  /** Left out, it is the one that kubectl would read. */
  readonly kubeconfig?: string;
  readonly context?: string;
  /** Left out, it is the resource's, or else the context's. */
  readonly namespace?: string;
  /** An image made by windlass's Containerfile, for the containers that it adds to each pod, in place of stock ones. */
  readonly agentImage?: string;
}

/** @internal In a stored run's, all is spelt out, and `kubeconfig` is absolute paths as in `KUBECONFIG`. */
export interface ClusterSettings extends ClusterOptions {
  readonly server?: string;
}

export interface StartRequest extends InputOptions, ClusterOptions {
  /** Start only this resource: `NAME` or `KIND/NAME`. */
  readonly name?: string;
  /** Run only this task or step, with the inputs that an exported run recorded for it. */
  readonly only?: string;
  /** Arrays and objects are JSON. */
  readonly param?: Pairs;
  readonly parameterFile?: string;
  /** Folders, by the name of a workspace or volume. */
  readonly workspace?: Pairs;
  /** Names of Tekton PipelineResources, by the name of the slot. */
  readonly resource?: Pairs;
  /** The template at which an Argo workflow starts. */
  readonly entrypoint?: string;
  /** The image that clones git PipelineResources. */
  readonly gitImage?: string;
  /** Tasks and steps to replace: a file of mocks, `NAME`, `NAME=ANSWER` or `NAME:OUTPUT=VALUE`. False for none at all. */
  readonly mock?: readonly string[] | false;
  /** @internal The project file, if it has mocks. */
  readonly projectMocks?: string;
  /** `mock` makes it a dry run. */
  readonly runtime?: string;
}

export interface MachineOptions extends NetworkOptions, ClusterOptions {
  /** Names with commas between; the first that works here is used. */
  readonly runtime?: string;
  /** `PATTERN=TARGET`s, of which the first match wins. */
  readonly image?: readonly string[];
  /** Use this machine's tools in place of every image. */
  readonly hostTools?: boolean;
  /** The most pods to run at once. */
  readonly jobs?: number;
}

/** @internal */
export function mapOf(pairs: Pairs = {}): ReadonlyMap<string, string> {
  return pairs instanceof Map ? pairs : new Map(Object.entries(pairs));
}

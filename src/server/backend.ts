// The contract between the routes and where runs live: a home folder, or a cluster as one caller may see it.
// A method that the caller is to blame for rejects with a `Refusal`.
import type { Readable } from 'node:stream';
import type { Explanation } from '../dialect/explain/explanation.ts';
import type { RunIdentity } from '../dialect/index.ts';
import type { History, JournalEvent, Signal } from '../kernel/index.ts';
import type { Diagnostic, JsonObject } from '../manifests/index.ts';
import type { ArtifactLocation, Stream } from '../pod/index.ts';
import type { DefinitionKind, RunKind } from './kinds.ts';
import type { Requirement } from './selectors.ts';

/** Gives the backend of whoever holds this bearer token, or undefined if it is nobody's. */
export type Authenticate = (token: string) => Promise<Backend | undefined>;

export interface Backend {
  whoAmI(): Promise<{ readonly subject: string; readonly groups?: readonly string[] }>;
  /** Those that hold a run or a definition, sorted. */
  namespaces(): Promise<string[]>;
  readonly runs: RunBackend;
  readonly definitions: DefinitionBackend;
  /** Judges every resource in the text, against the namespace's definitions. Stores nothing. */
  lint(namespace: string, manifest: Manifest): Promise<readonly Diagnostic[]>;
}

/** YAML or JSON, with the name that diagnostics call it by. */
export interface Manifest {
  readonly name: string;
  readonly text: string;
}

export interface RunBackend {
  /** Newest first. */
  list(filter: RunFilter, page?: PageRequest): Promise<Page<RunSummary>>;
  /** Each run that matches now, then each change. Changes to one run that the reader was too slow for become one. */
  watch(filter: RunFilter, signal: AbortSignal, options?: { readonly onlyChanges?: boolean }): AsyncIterable<RunChange>;
  /** Of runs that share a name, the newest. */
  get(reference: RunReference): Promise<RunSummary>;
  open(run: RunSummary): Promise<OpenRun>;
  /** Where runs are kept as upstream's resources, the run's own as it is now. Otherwise its history gives one. */
  resourceOf?(run: RunSummary): Promise<JsonObject>;
  /** The labels in use, with their values. */
  labels(namespace?: string): Promise<ReadonlyMap<string, readonly string[]>>;
  /** Starts the one run in the text. A dry run is checked and named, but neither stored nor started. */
  submit(namespace: string, manifest: Manifest, options?: { readonly dryRun?: boolean }): Promise<Submitted>;
  /** Resolves once the run's engine has heard. An interrupted run gets an engine first, even for no signals. */
  signal(run: RunSummary, signals: readonly Signal[]): Promise<void>;
  /** Runs again what failed, as the same run. */
  retry(run: RunSummary, options?: RetryOptions): Promise<RunSummary>;
  /** Starts a new run from the same input. */
  resubmit(run: RunSummary, options?: ResubmitOptions): Promise<RunSummary>;
  /** Terminates it first, if it is running. */
  delete(run: RunSummary): Promise<void>;
  /** Rejects if the caller may not read the logs, or the query's cursor is none. Ask before a stream begins. */
  checkLogs(run: RunSummary, query: LogQuery): Promise<void>;
  /** Reads no further ahead than the caller does. */
  logs(run: RunSummary, query: LogQuery, signal: AbortSignal): AsyncIterable<LogChunk>;
  /** What is kept at a location that the run's history names or, with `path`, inside that folder. */
  artifact(run: RunSummary, location: ArtifactLocation, path?: readonly string[]): Promise<ArtifactContent>;
}

export type RunReference =
  { readonly uid: string } | { readonly namespace: string; readonly name: string; readonly kind?: RunKind };

/** `suspended` runs wait for a person, as a whole or in a node. `interrupted` ones are unfinished, with no engine. */
export type RunState = 'pending' | 'running' | 'suspended' | 'interrupted' | 'succeeded' | 'failed' | 'error';

export interface RunSummary extends RunIdentity {
  /** The API group. */
  readonly dialect: string;
  readonly kind: string;
  readonly labels: Readonly<Record<string, string>>;
  readonly state: RunState;
  readonly finishedAt?: number;
}

/** A run must meet all that is given. */
export interface RunFilter {
  readonly namespace?: string;
  readonly otherThanNamespace?: string;
  readonly kinds?: readonly RunKind[];
  readonly states?: readonly RunState[];
  readonly labels?: readonly Requirement[];
  readonly name?: { readonly match: 'exact' | 'prefix' | 'contains' | 'other'; readonly text: string };
  readonly uid?: string;
  readonly createdAfter?: number;
  readonly createdBefore?: number;
  readonly finishedBefore?: number;
}

export interface PageRequest {
  /** Left out, all. */
  readonly limit?: number;
  /** The `next` of the page before. */
  readonly after?: string;
}

export interface Page<Item> {
  readonly items: readonly Item[];
  /** Left out on the last page. */
  readonly next?: string;
}

export interface RunChange {
  readonly type: 'added' | 'modified' | 'deleted';
  readonly run: RunSummary;
}

/** One reader's view of a run. It holds nothing that needs closing. */
export interface OpenRun {
  /** As of the last `advance`, like `history`. */
  readonly summary: RunSummary;
  readonly history: History;
  /** Differs whenever `history` does. */
  readonly version: string;
  /** The files that the run was started from, less their Secrets. */
  sources(): Promise<readonly Manifest[]>;
  /** Why the node with this key is as it is. */
  explain(key: string): Promise<Explanation | undefined>;
  /**
   * Waits for news, applies it to `history` and `summary`, and gives the new events: none, if only the state changed.
   * Gives undefined once the run is deleted or `signal` aborts. A finished run can still change, by a retry.
   */
  advance(signal: AbortSignal): Promise<readonly JournalEvent[] | undefined>;
}

export interface Submitted {
  readonly run: RunSummary;
  readonly warnings: readonly Diagnostic[];
}

export interface RetryOptions {
  /** Keys of nodes to run again even though they succeeded. */
  readonly restart?: readonly string[];
  /** Argo's way to name such nodes. */
  readonly nodeFieldSelector?: string;
  readonly restartSuccessful?: boolean;
  readonly params?: ReadonlyMap<string, string>;
}

export interface ResubmitOptions {
  readonly params?: ReadonlyMap<string, string>;
}

export interface LogQuery {
  /** Keys of the nodes whose own containers are wanted. Left out, all. */
  readonly nodes?: ReadonlySet<string>;
  /** The `cursor` of the last chunk that was read. */
  readonly after?: string;
  /** Goes on until those nodes, or the run, have ended. */
  readonly follow?: boolean;
}

export interface LogChunk {
  /** The node's key. */
  readonly key: string;
  readonly container: string;
  readonly label: string;
  readonly stream: Stream;
  readonly at: number;
  /** Whole lines, with Secrets masked. */
  readonly lines: Buffer;
  readonly cursor: string;
}

export type ArtifactContent =
  /** As it is stored, so usually a .tgz. The caller must read `body` to its end or destroy it. */
  | { readonly kind: 'file'; readonly name: string; readonly size: number; readonly body: Readable }
  /** The names of folders end in a slash. */
  | { readonly kind: 'folder'; readonly entries: readonly string[] };

/** Kinds that belong to no namespace ignore the one given. */
export interface DefinitionBackend {
  /** By namespace, then name. */
  list(kind: DefinitionKind, filter: DefinitionFilter, page?: PageRequest): Promise<Page<Definition>>;
  get(kind: DefinitionKind, namespace: string, name: string): Promise<Definition>;
  create(kind: DefinitionKind, namespace: string, resource: JsonObject): Promise<Definition>;
  /** Refused as a conflict if `metadata.resourceVersion` is given and is not the stored one. */
  update(kind: DefinitionKind, namespace: string, name: string, resource: JsonObject): Promise<Definition>;
  delete(kind: DefinitionKind, namespace: string, name: string): Promise<void>;
}

export interface DefinitionFilter {
  readonly namespace?: string;
  readonly labels?: readonly Requirement[];
}

export interface Definition {
  readonly kind: DefinitionKind;
  /** Empty for kinds that belong to none. */
  readonly namespace: string;
  readonly name: string;
  /** As a cluster gives it: with `metadata.uid`, `resourceVersion` and `creationTimestamp`, and any `status`. */
  readonly resource: JsonObject;
}

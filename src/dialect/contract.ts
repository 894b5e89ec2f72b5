import type { History, NodeRecord, RootNode } from '../kernel/index.ts';
import type { JsonObject, Library, Report, Resource, Text } from '../manifests/index.ts';
import type { Blueprint } from './blueprint.ts';
import type { Inquiry, RecordedRun } from './explain/inquiry.ts';
import type { RunIdentity } from './identity.ts';
import type { Outline } from './outline.ts';
import type { RemoteDefinitions } from './remote.ts';

export interface Dialect {
  /** Reads the library's resources of this dialect. Faults found now or through the catalog go to `report`. */
  open(library: Library, options: CheckOptions, report: Report): Promise<Catalog>;
  /** The run as upstream's resource, finished or not. It has only the history to go by. */
  status(run: RunIdentity, history: History): JsonObject;
  readonly outline: Outline;
  /** On a cluster, the object that upstream makes for this node, such as a pipeline's TaskRun. */
  childOf?(node: NodeRecord, history: History): JsonObject | undefined;
  /** By the ids that `status` gives them. */
  nodesById?(run: RunIdentity, history: History): ReadonlyMap<string, NodeRecord>;
  readonly retryRules?: RetryRules;
}

export interface RetryRules {
  /** By key: the nodes whose products went when the run ended, each with the reason. */
  lostWork(history: History): ReadonlyMap<string, string>;
  /** The keys of the nodes that upstream's selector matches, or undefined if it is malformed. */
  select(run: RunIdentity, history: History, selector: string): string[] | undefined;
}

export interface CheckOptions {
  /** A reference that can't be resolved is a warning, and stays as text. */
  readonly keepUnresolved: boolean;
  readonly remotes?: RemoteDefinitions;
  /** The run's pods are real ones, and the controller runs it unless `withoutController` is set. */
  readonly onCluster?: boolean;
  readonly withoutController?: boolean;
  /** What the user supplies to a run, which may make up for what its file lacks. */
  readonly start?: Partial<Pick<StartOptions, 'params' | 'entrypoint' | 'workspaces' | 'only'>>;
  /** The status of an exported run is read, and stands in for the definitions that it holds. `only` implies it. */
  readonly readsExports?: boolean;
}

export interface Catalog {
  /** Resources that ask to be run. */
  readonly runs: readonly Resource[];
  /** Resources that can be started by name. */
  readonly definitions: readonly Resource[];
  /** The definitions that could start unaided and that no other refers to: what a user who names none means. */
  readonly outermost: readonly Resource[];
  /** Judges every resource's validity. What isn't in the library is a warning; what can't run here passes. */
  check(): void;
  /** Reads and judges a remote definition, before it is given as an answer. */
  admit?(resource: Resource): Promise<void>;
  /**
   * Binds a run or a definition to the user's options, and reports as errors whatever is knowably going to stop it.
   * Gives undefined only after an error, or while a remote definition is awaited.
   * Resuming calls this again with the same input, and without `check`.
   */
  prepare(resource: Resource, options: StartOptions): Program | undefined;
  /** Looks back at a run of the resource or, given none, at the one that its status records. It reports nothing. */
  inquire(resource: Resource, options: StartOptions, run?: RecordedRun): Promise<Inquiry | undefined>;
  portability(): Promise<Portability>;
  /** Loads what makes blueprints. That reports nothing, and does without the params and definitions that are missing. */
  blueprints(): Promise<(resource: Resource, options: StartOptions) => Blueprint | undefined>;
}

/** Warns of what works here, but not on upstream. */
export interface Portability {
  checkFiles(report: Report): void;
  /** What was too large, in a run that has ended. */
  checkRun(resource: Resource, options: StartOptions, run: RecordedRun, report: Report): Promise<void> | void;
}

/** One set of options serves all the runs of a command; each takes the names that it knows. */
export interface StartOptions {
  /** Arrays and objects are JSON. */
  readonly params: ReadonlyMap<string, Text>;
  /** Absolute folders, by the name of the workspace or volume. */
  readonly workspaces: ReadonlyMap<string, string>;
  /** Names of PipelineResources, by the name of the slot. */
  readonly resources: ReadonlyMap<string, Text>;
  readonly entrypoint?: Text;
  /** The one task or step to run, by its name or the end of its path. */
  readonly only?: Text;
  /** The image of the step that clones a git PipelineResource. */
  readonly gitImage: string;
  /** Set if mocks may answer for some work, so what can't run here is refused only when it is reached. */
  readonly mocks?: MockRequest;
}

/** Stored as JSON with a run. */
export interface MockRequest {
  /** `isDefault` marks a project file, which holds more than mocks. */
  readonly sources: readonly { readonly name: string; readonly text: string; readonly isDefault?: boolean }[];
  /** What no mock names succeeds at once. */
  readonly isDry: boolean;
  /** The names that matched something when the run started. */
  readonly matched?: readonly string[];
}

export interface Program {
  /** The kind of resource that `status` gives. */
  readonly kind: string;
  /** The run's own name, or a prefix for a generated one. */
  readonly name: { readonly exact: string } | { readonly prefix: string };
  /** The names that it knows, so that an option which no run takes can be refused. */
  readonly takes: Readonly<Record<'params' | 'workspaces' | 'resources', readonly string[]>>;
  readonly hasDaemons: boolean;
  /** How long history keeps the run after its end; for ever if left out. */
  readonly ttlMs?: { readonly succeeded?: number; readonly failed?: number };
  root(run: RunIdentity): RootNode;
}

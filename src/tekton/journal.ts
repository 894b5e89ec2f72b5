// What the interpreter leaves in the journal, and how the rest reads it. Stores keep it: add fields, but change none.
import type { Origin } from '../dialect/index.ts';
import type { NodeRecord } from '../kernel/index.ts';
import type { JsonObject } from '../manifests/index.ts';
import type { PlainGuard } from '../pod/index.ts';
import type { ValueType } from './schema/params.ts';
import type { Artifacts, EndedTask, NamedData } from './variables/bindings.ts';

/** The root node's `info`. */
export interface RunInfo {
  readonly apiVersion: string;
  readonly generateName?: string;
  /** Its pods are real ones. */
  readonly onCluster?: boolean;
  readonly labels: JsonObject;
  readonly annotations: JsonObject;
  readonly spec: JsonObject;
  /** The Task's or Pipeline's spec. */
  readonly definition: JsonObject;
  /** Where a resolver found it. */
  readonly origin?: Origin;
  /** The same for StepActions, by container. */
  readonly stepOrigins?: readonly (readonly [string, Origin])[];
  /** The steps of a Task, or the tasks of a Pipeline, in the order written. */
  readonly members: readonly string[];
  /** By container, then by result. */
  readonly stepResultTypes?: readonly (readonly [string, readonly (readonly [string, ValueType])[]])[];
}

/** The result of a TaskRun, of each attempt at one, and of a PipelineRun. */
export interface RunEnding {
  /** Of the `Succeeded` condition. */
  readonly reason: string;
  readonly results?: readonly NamedData[];
  readonly artifacts?: Artifacts;
  readonly resourceResults?: readonly ResourceResult[];
}

/** A fact about a PipelineResource that a TaskRun used. */
export type ResourceResult = { readonly key: string; readonly value: string; readonly resourceName: string };

/** The result of a pipeline task. */
export interface TaskEnding extends RunEnding, EndedTask {
  /** `invalid`: it could not start, for a fault in what it was to be given. */
  readonly verdict: 'succeeded' | 'failed' | 'ignored' | 'cancelled' | 'invalid' | 'skipped';
  /** For `invalid`. A reason is for the PipelineRun, where Tekton has a special one. */
  readonly fault?: { readonly reason?: string; readonly message: string };
  readonly skipReason?: string;
  readonly guards?: readonly PlainGuard[];
  /** The cause of the interruption that stopped it or kept it from starting. */
  readonly interruptedBy?: string;
}

/** The note `child`, on the node of each run that a pipeline starts. */
export interface ChildNote {
  readonly kind: 'TaskRun' | 'PipelineRun' | 'CustomRun';
  readonly name: string;
  readonly displayName?: string;
  readonly guards?: readonly PlainGuard[];
}

export const CHILD_NOTE = 'child';
/** On a cluster, the same node also has its `RunInfo` as a note. */
export const CHILD_INFO_NOTE = 'childInfo';
/** The params that a run got, as names and text. */
export const PARAMS_NOTE = 'params';
/** The fact, on a PipelineRun's node, of when its finally tasks started. */
export const FINALLY_FACT = 'finally';

/** The reason of a TaskRun that was stopped from outside. */
export const CANCELLED = 'TaskRunCancelled';

/** Tekton's own words, which `tkn` prints as they are. */
export const SKIPPED = {
  guard: 'When Expressions evaluated to false',
  parent: 'Parent Tasks were skipped',
  results: 'Results were missing',
  matrix: 'Matrix Parameters have an empty array',
  condition: 'ConditionCheckFailed',
  stopping: 'PipelineRun was stopping',
} as const;

/** The causes of the interruptions by a PipelineRun's three deadlines. */
export const TIMEOUTS = { pipeline: 'pipeline-timeout', tasks: 'tasks-timeout', finally: 'finally-timeout' } as const;

export function segmentOf(task: string): string {
  return `task:${task}`;
}

export function endingOf<Ending extends RunEnding = RunEnding>(node: NodeRecord): Ending | undefined {
  return node.outcome?.result as Ending | undefined;
}

export function childNoteOf(node: NodeRecord | undefined): ChildNote | undefined {
  return node?.notes?.get(CHILD_NOTE) as ChildNote | undefined;
}

/** None, unless the TaskRun has `retries`. */
export function attemptsOf({ children }: NodeRecord): NodeRecord[] {
  return children.filter(({ kind }) => kind === 'Attempt');
}

/** The node that has the TaskRun's last pod. */
export function lastAttemptOf(node: NodeRecord): NodeRecord {
  return attemptsOf(node).at(-1) ?? node;
}

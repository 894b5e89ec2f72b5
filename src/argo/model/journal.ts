// What the interpreter journals and the status reads. Stores keep it as JSON: add fields, but change none.
import type { History, NamedValue, NodeRecord, Outcome } from '../../kernel/index.ts';
import type { JsonObject } from '../../manifests/index.ts';
import { describeLocation, type Archive, type ArtifactLocation } from '../../pod/index.ts';

/** Upstream's node types, and two that it has no node for: the whole run, and the loop of a step. */
export type NodeKind =
  'Workflow' | 'StepLoop' | 'Pod' | 'Steps' | 'DAG' | 'TaskGroup' | 'Retry' | 'Skipped' | 'Suspend' | 'HTTP';

export interface NodeInfo {
  readonly template?: string;
  readonly templateRef?: { readonly name: string; readonly template: string; readonly clusterScope?: boolean };
  /** The resource that a `templateRef` led to, as upstream's `templateScope`. */
  readonly home?: string;
  /** The index of a step's group. Groups have no nodes in the journal, so that a daemon can outlive its own. */
  readonly group?: number;
  /** The tasks that a task waits for. */
  readonly after?: readonly string[];
  /** The name of the sibling whose hook this is. */
  readonly hookOf?: string;
}

export interface RootInfo {
  readonly generateName?: string;
  readonly spec: JsonObject;
  readonly storedWorkflowTemplateSpec?: JsonObject;
  readonly storedTemplates?: JsonObject;
  readonly artifactRepositoryRef?: JsonObject;
}

export interface Artifact {
  readonly name: string;
  readonly location: ArtifactLocation;
  readonly archive?: Archive;
  readonly path?: string;
  readonly optional?: boolean;
  readonly globalName?: string;
  readonly gc?: 'OnWorkflowCompletion' | 'OnWorkflowDeletion';
}

export interface OutputParameter extends NamedValue {
  readonly globalName?: string;
}

export interface Outputs {
  readonly parameters?: readonly OutputParameter[];
  readonly artifacts?: readonly Artifact[];
  readonly result?: string;
  readonly exitCode?: string;
}

/** What the items of a loop that succeeded gave, in item order. */
export interface Gathered {
  readonly results: readonly string[];
  readonly parameters: readonly (readonly NamedValue[])[];
  readonly anySucceeded: boolean;
  readonly allFailed: boolean;
}

export interface NodeResult {
  readonly outputs?: Outputs;
  readonly gathered?: Gathered;
  /** A skipped task's `depends` did not hold. */
  readonly omitted?: true;
  /** A skipped loop had no items. */
  readonly empty?: true;
  /** A daemon became ready. */
  readonly ip?: string;
  /** The node of a cluster that its pod ran on. */
  readonly host?: string;
  /** How many groups of a steps template were begun, and whether the last of them failed. */
  readonly groups?: { readonly begun: number; readonly failed: boolean };
  readonly targets?: readonly string[];
  /** The id of the step or task that the outcome's message names. */
  readonly failedChild?: string;
}

export interface MemoFact {
  readonly hit: boolean;
  readonly key: string;
  readonly cacheName: string;
  readonly outputs?: Outputs;
}

/** What became of the artifacts that were to go when the run ended. */
export interface Garbage {
  /** As `addressOf` gives them. */
  readonly deleted: readonly string[];
  readonly failures: readonly string[];
}

/** Tells apart the places where artifacts are kept. */
export function addressOf(location: ArtifactLocation): string {
  return `${'endpoint' in location ? location.endpoint : ''} ${describeLocation(location)}`;
}

/** The facts and notes that the status reads, by name. */
export interface Recorded {
  inputs: readonly NamedValue[];
  inputArtifacts: readonly Artifact[];
  displayName: string;
  memo: MemoFact;
  containers: readonly { readonly name: string; readonly after?: readonly string[] }[];
  /** Those that the workflow and the template give a pod. */
  podLabels: readonly NamedValue[];
  parameters: readonly NamedValue[];
  labels: readonly NamedValue[];
  annotations: readonly NamedValue[];
  settings: readonly NamedValue[];
  garbage: Garbage;
  locks: readonly { readonly name: string }[];
}

export function recorded<Name extends keyof Recorded>(node: NodeRecord, name: Name): Recorded[Name] | undefined {
  return (node.facts?.get(name) ?? node.notes?.get(name)) as Recorded[Name] | undefined;
}

/** Global outputs are shared under the names of their variables. */
export const GLOBAL_PARAMETER = 'workflow.outputs.parameters.';
export const GLOBAL_ARTIFACT = 'workflow.outputs.artifacts.';

export type NodeOutcome = Outcome<NodeResult>;

/** Of any node but the root, which has a `RootInfo`. */
export function infoOf({ info }: NodeRecord): NodeInfo {
  return (info as NodeInfo | undefined) ?? {};
}

export function outcomeOf(node: NodeRecord | undefined): NodeOutcome | undefined {
  return node?.outcome as NodeOutcome | undefined;
}

export function outputsOf(node: NodeRecord | undefined): Outputs {
  return outcomeOf(node)?.result.outputs ?? {};
}

/** An attempt has those of its Retry node. */
export function inputsOf(node: NodeRecord): Recorded['inputs'] | undefined {
  return recorded(node.parent?.kind === 'Retry' ? node.parent : node, 'inputs');
}

/** The node itself, unless it is a Retry. */
export function lastAttemptOf(node: NodeRecord): NodeRecord {
  return (node.kind === 'Retry' && node.children.at(-1)) || node;
}

export function isLoop({ kind }: NodeRecord): boolean {
  return kind === 'StepLoop' || kind === 'TaskGroup';
}

/** The addresses of the artifacts that went when the run ended. */
export function deletedIn({ root }: History): ReadonlySet<string> {
  return new Set(root && recorded(root, 'garbage')?.deleted);
}

const PHASES = { succeeded: 'Succeeded', failed: 'Failed', error: 'Error', skipped: 'Skipped' } as const;

export function phaseOf({ phase, result }: NodeOutcome): string {
  return result.omitted ? 'Omitted' : PHASES[phase];
}

/** The journal names a failed step as its author did, for people. Upstream's status gives its id. */
export function statusMessageOf({ message, result }: NodeOutcome): string | undefined {
  return result.failedChild === undefined ? message : `child '${result.failedChild}' failed`;
}

// What a view of a run needs to know that the kernel's tree of nodes doesn't say, in words that fit every dialect.
import type { History, NamedValue, NodeRecord, Scope } from '../kernel/index.ts';
import type { ArtifactLocation } from '../pod/index.ts';

export interface Outline {
  placeOf(node: NodeRecord): Placing;
  /** The children that the node means to start, whether or not they have. */
  planOf(node: NodeRecord): readonly Planned[];
  valuesOf(node: NodeRecord, history: History): NodeValues;
}

/** A `group` orders its children, a `fan` has one for each item, and a `retry` one for each attempt. */
export type Role = 'task' | 'group' | 'fan' | 'retry' | 'approval' | 'daemon';

export interface Ordering {
  /** The names of the siblings that it waits for. */
  readonly after?: readonly string[];
  /** It also waits for every sibling of a lower stage. 0 if left out. */
  readonly stage?: number;
}

/** The stage of clean-up: finally tasks and exit handlers. */
export const LAST_STAGE = 2 ** 30;

export interface Placing extends Ordering {
  readonly role: Role;
  /** What its author wants shown in place of its name. */
  readonly title?: string;
}

export interface Planned extends Ordering {
  readonly name: string;
  /** The name, if left out. */
  readonly segment?: string;
}

export interface NodeValues {
  /** Such as the name of its template. */
  readonly facts: readonly NamedValue[];
  readonly inputs: readonly NamedValue[];
  readonly outputs: readonly NamedValue[];
  readonly artifacts: readonly NodeArtifact[];
}

export interface NodeArtifact {
  readonly name: string;
  readonly direction: 'input' | 'output';
  readonly location: ArtifactLocation;
  readonly deleted?: boolean;
}

const PLAN = 'plan';

/** Lets a view draw the whole graph before its tasks have started. */
export function notePlan(scope: Scope, plan: () => readonly Planned[]): void {
  if (!notedPlan(scope.record)) scope.note(PLAN, plan());
}

export function notedPlan(node: NodeRecord): readonly Planned[] | undefined {
  return node.notes?.get(PLAN) as readonly Planned[] | undefined;
}

const SUSPENDED_FOR = 'suspendedForMs';

/** For a node that waits to be resumed, but goes on by itself after this long. */
export function noteSuspendedFor(scope: Scope, durationMs: number): void {
  scope.note(SUSPENDED_FOR, durationMs);
}

export function suspendedForMs({ notes }: NodeRecord): number | undefined {
  return notes?.get(SUSPENDED_FOR) as number | undefined;
}

/** Leaves out the names that have no value. */
export function namedValues(values: Readonly<Record<string, string | undefined>>): NamedValue[] {
  return Object.entries(values).flatMap(([name, value]) => (value === undefined ? [] : { name, value }));
}

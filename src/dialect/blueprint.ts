// What the files say that a run could do, before it does any of it: for drawing it, mocking it and testing it.
import type { NodeRecord } from '../kernel/index.ts';
import type { Span } from '../manifests/index.ts';
import { perObject } from './per-object.ts';

export interface Blueprint {
  /** Where the run starts, then the hooks of the run as a whole. */
  readonly roots: readonly [Call, ...Call[]];
  /** What a call whose callee is chosen during the run may turn out to be. */
  readonly candidates: readonly Callee[];
  /** What a node carries out, given what its parent does. Undefined if the files have no name for it. */
  locate(node: NodeRecord, parent: Position | undefined): Position | undefined;
  /** Whether the node's `when` held; undefined if it was never asked. */
  whenHeld(node: NodeRecord): boolean | undefined;
  /** Upstream's word for how a node that has finished ended. */
  phaseOf(node: NodeRecord): string;
}

/** A pipeline task, a step or task of an Argo template, or a hook. */
export interface Call {
  readonly name: string;
  readonly span: Span;
  readonly callee: Callee;
  /** The calls beside it that it waits for, each with what it asks of that one if the default won't do. */
  readonly after: ReadonlyMap<string, string | undefined>;
  readonly when?: Condition;
  /** What it is repeated for, in words. */
  readonly loop?: string;
  /** It runs at the end, whatever became of the others. */
  readonly isFinal?: boolean;
  /** The names of the params that it passes on without the callee declaring them. */
  readonly extraParams?: readonly string[];
  /** A value for an output that will do for whatever reads it. With no name, for standard output. */
  placeholder(output?: string, container?: string): string;
}

export interface Condition {
  readonly text: string;
  readonly span: Span;
}

/** A Task, Pipeline or template. Calls to the same one share the object, so a recursion is a cycle. */
export interface Callee {
  readonly name?: string;
  /** `other` is work that no pod of ours does. `unknown` wasn't supplied, or is chosen during the run. */
  readonly kind: 'group' | 'pod' | 'approval' | 'request' | 'other' | 'unknown';
  /** The dialect's word for it. */
  readonly type: string;
  readonly params: readonly string[];
  readonly outputs: readonly Output[];
  readonly calls: readonly Call[];
  readonly steps: readonly Step[];
  /** Why it can't run on this machine, unless it is mocked. */
  readonly refusal?: { readonly span: Span; readonly message: string };
}

export interface Step {
  readonly name: string;
  readonly container: string;
  readonly outputs: readonly Output[];
  readonly when?: Condition;
}

export interface Output {
  readonly name: string;
  /** `array` and `object` hold strings. */
  readonly type: 'string' | 'array' | 'object' | 'artifact';
  /** The container that writes it, and its name there. Left out, any may. */
  readonly from?: { readonly container: string; readonly name: string };
  /** What it is when nothing supplies it. */
  readonly hasDefault?: boolean;
}

/** A call in the course of a run. */
export interface Position {
  readonly call: Call;
  readonly callee: Callee;
  /** The call of the group that this one is written in. */
  readonly outer?: Position;
  /** From 0, as in upstream's names. */
  readonly item?: number;
  /** From 1. Set on the nodes of attempts. */
  readonly attempt?: number;
}

/** The placeholder of an output whose readers would take any text. */
export const ANYTHING = 'mock';

export const NO_CALLEE = { params: [], outputs: [], calls: [], steps: [] } as const;

/** Every call that the run could reach, each once, outermost first. */
export function callsIn({ roots, candidates }: Blueprint): Call[] {
  const calls = new Set([...roots, ...candidates.flatMap((callee) => callee.calls)]);
  const seen = new Set<Callee>();
  for (const { callee } of calls) {
    if (!seen.has(callee)) for (const call of callee.calls) calls.add(call);
    seen.add(callee);
  }
  return [...calls];
}

const indexOf = perObject((calls: readonly Call[]) => new Map(calls.map((call) => [call.name, call])));

export function callNamed(calls: readonly Call[], name: string): Call | undefined {
  return indexOf(calls).get(name);
}

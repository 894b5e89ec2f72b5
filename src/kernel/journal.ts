import type { ContainerResult, PodResult } from '../pod/index.ts';

// Stores keep these events as JSON for good: fields may be added, and anything else needs a new format version.
// Every `unknown` below is a dialect's own plain data, which must come back from JSON unchanged.

export type Phase = 'succeeded' | 'failed' | 'error' | 'skipped';

export interface Outcome<Result = unknown> {
  /** `failed` is the work's own fault, such as a bad exit code; `error` means that it could not be carried out. */
  readonly phase: Phase;
  /** One line. */
  readonly message?: string;
  /** A fuller account for the terminal, such as a diagnostic with its source line. */
  readonly detail?: string;
  readonly result: Result;
}

/** A request from outside the run. */
export type Signal =
  /** `drain` lets running work end, `stop` interrupts it, and `terminate` interrupts clean-up too. */
  | { readonly kind: 'drain' | 'stop' | 'terminate' }
  /** No new node starts until a `resume` that names no node. */
  | { readonly kind: 'suspend' }
  /** Releases the waiting node with this key, or else the run and, unless `runOnly`, all its waiting nodes. */
  | {
      readonly kind: 'resume';
      readonly node?: string;
      readonly values?: readonly NamedValue[];
      readonly runOnly?: true;
      /** The node is to end this way, and not succeed. */
      readonly refusal?: { readonly phase: 'failed' | 'error'; readonly message?: string };
    }
  /** Gives a waiting node values for when it is released, and leaves it waiting. */
  | { readonly kind: 'supply'; readonly node: string; readonly values: readonly NamedValue[] };

export interface NamedValue {
  readonly name: string;
  readonly value: string;
}

/** What a node that waits for `resume` can be given. */
export interface WantedValue {
  readonly name: string;
  readonly required: boolean;
  readonly choices?: readonly string[];
  /** For a form to show. */
  readonly default?: string;
  readonly description?: string;
}

export interface NodeLabel {
  /** Shown in the tree of tasks. */
  readonly name: string;
  /** The dialect's word for it. */
  readonly kind: string;
  /** A mere wrapper: the tree shows its children in its place. */
  readonly transparent?: boolean;
  /** What the dialect's status needs to know of the node from its start. */
  readonly info?: unknown;
}

export type NodeEvent = { readonly key: string } &
  /** `generation` is given for a node whose work an earlier one did. */
  (
    | ({
        readonly type: 'start';
        readonly parent?: string;
        readonly at: number;
        readonly generation?: number;
      } & NodeLabel)
    | { readonly type: 'fact'; readonly name: string; readonly value: unknown }
    | { readonly type: 'note'; readonly name: string; readonly value: unknown }
    | { readonly type: 'share'; readonly name: string; readonly value: unknown }
    | { readonly type: 'wait'; readonly reason?: string; readonly wants?: readonly WantedValue[] }
    | { readonly type: 'container'; readonly name: string; readonly label: string; readonly at: number }
    | { readonly type: 'containerEnd'; readonly result: ContainerResult }
    | { readonly type: 'ready'; readonly ip: string }
    | { readonly type: 'pod'; readonly result: PodResult }
    | { readonly type: 'end'; readonly at: number; readonly outcome: Outcome }
  );

export type JournalEvent =
  | NodeEvent
  | { readonly type: 'signal'; readonly id?: number; readonly signal: Signal; readonly at: number }
  /** The engine was still there, though nothing happened. */
  | { readonly type: 'alive'; readonly at: number }
  /** A new engine took the run over. With `podsRanOn`, the time since the last one was no downtime. */
  | { readonly type: 'takeover'; readonly at: number; readonly podsRanOn?: boolean }
  | GenerationEvent;

/** The run is retried. Signals so far are void, and so is what the nodes named here shared. */
export interface GenerationEvent {
  readonly type: 'generation';
  readonly at: number;
  /** These are forgotten, with all below them. */
  readonly dropped: readonly string[];
  /** These keep only their children. The rest of the segment starts each again, and says what still holds of it. */
  readonly reopened: readonly string[];
}

// What `windlass explain` and the page say of a node. It is plain JSON, worked out afterwards from a run's files and
// its history, so it costs the run nothing.
import type { Phase } from '../../kernel/index.ts';

/** Where something is written. An option such as `-p tag` has only `file`. */
export interface Place {
  readonly file: string;
  readonly line?: number;
  readonly column?: number;
  /** The line itself, trimmed, unless it may hold a Secret. */
  readonly text?: string;
}

export interface NodeLink {
  readonly key: string;
  /** Its name after those of the nodes around it: `build/compile`. */
  readonly path: string;
}

/** A value, and the values that it was made from. */
export interface Trace {
  /** As the file spells it: a parameter's name, or a reference with its brackets. */
  readonly name: string;
  /** Left out if it has none, or if none was recorded. Arrays and objects are JSON. */
  readonly value?: string;
  /** Set if `value` is only the start of a text of this length. */
  readonly length?: number;
  readonly origin:
    'default' | 'option' | 'argument' | 'output' | 'item' | 'expression' | 'config' | 'status' | 'context' | 'unknown';
  /** Says where it came from, in words that follow the value: `the default`, `written by step "digest"`. */
  readonly how: string;
  readonly place?: Place;
  /** The node that produced it. */
  readonly node?: NodeLink;
  readonly from: readonly Trace[];
}

export interface Reason {
  readonly kind:
    | 'when'
    | 'dependency'
    | 'child'
    | 'exit'
    | 'timeout'
    | 'cache'
    | 'lock'
    | 'retry'
    | 'items'
    | 'hook'
    | 'waiting'
    | 'interrupted'
    | 'fault';
  /** One line. */
  readonly text: string;
  /** It is why the node ended as it did, and not just something that held. */
  readonly decisive?: boolean;
  readonly place?: Place;
  /** The node to look at next. */
  readonly node?: NodeLink;
  readonly values?: readonly Trace[];
}

/** What a dialect knows of a node. */
export interface Account {
  /** Where the task or step is written. */
  readonly place?: Place;
  readonly reasons: readonly Reason[];
  readonly inputs: readonly Trace[];
  readonly outputs: readonly Trace[];
  /** What can't be told of it, and how to find out. */
  readonly unknown: readonly string[];
}

export interface Explanation extends Account {
  readonly node: NodeLink & { readonly kind: string };
  /** `unrecorded`: an export names the node, but lacks its status. */
  readonly phase: Phase | 'running' | 'waiting' | 'unstarted' | 'unrecorded';
  /** One line: `deploy was skipped: "staging" is not in ["production"]`. */
  readonly summary: string;
}

import type { RunIdentity } from '../../dialect/index.ts';
import type { Finished, Limiter, Scope } from '../../kernel/index.ts';
import type { ConfigSource } from '../../pod/index.ts';
import type { NodeOutcome, NodeResult } from '../model/journal.ts';
import type { NodeName } from '../model/node-name.ts';
import type { Repository } from '../model/repository.ts';
import type { Document } from '../model/shelf.ts';
import type { Callee, Workflow } from '../model/workflow.ts';
import type { Bindings } from '../references/bindings.ts';
import type { Extent, Nesting } from './extent.ts';

/** What stays the same through one run. */
export interface Run {
  readonly identity: RunIdentity;
  readonly startedAt: number;
  readonly workflow: Workflow;
  readonly config: ConfigSource;
  readonly pullSecretsOf: (serviceAccount: string) => readonly string[];
  /** With none, artifacts are kept on this machine. */
  readonly repository: Repository | undefined;
  /** Folders that stand in for volumes, by the volume's name. */
  readonly folders: ReadonlyMap<string, string>;
  /** The workflow's `parallelism`. */
  readonly pods?: Limiter;
  /** The parts of the workflow's spec that any template may end up reading. */
  readonly commonSettings: object;
  readonly extent: Extent;
  /** Runs a template's body. It is passed in because bodies call templates in turn. */
  readonly runBody: (scope: Scope, activation: Activation) => Promise<NodeOutcome>;
}

/** A running steps or dag template, or the workflow itself: what the calls made inside it share. */
export interface Boundary {
  readonly run: Run;
  readonly home: Document;
  readonly depth: number;
  /** It is part of a hook or an exit handler, which `stop --graceful` leaves alone. */
  readonly inHook?: boolean;
  /** The steps or dag template, whose pods are scheduled as it says unless they say otherwise. */
  readonly enclosing?: Nesting;
  /** The template's `parallelism`. */
  readonly limiters: readonly Limiter[];
  readonly failFast?: { tripped: boolean };
  /** The limit for which a call was turned away. */
  refusal?: string;
  /** Aborted once the calls are over, which ends the daemons among them. */
  readonly over: AbortSignal;
  /** What still runs after its caller has moved on, and must end before the enclosing node does. */
  readonly lingering: Promise<unknown>[];
}

/** Lets the caller of a daemon move on while its node keeps running. */
export type Release = (result: NodeResult) => void;

/** Called once a node is known not to be skipped, with the phases that it will pass through before it ends. */
export type OnStart = (phases: readonly string[]) => void;

/** One attempt at a template, with its inputs bound. */
export interface Activation extends Callee {
  readonly run: Run;
  readonly depth: number;
  readonly inHook?: boolean;
  readonly enclosing?: Boundary['enclosing'];
  readonly name: NodeName;
  readonly label: string;
  readonly bindings: Bindings;
  readonly callerBindings: Bindings;
  readonly keepsResult: boolean;
  readonly release?: Release;
}

/** A node as its caller sees it once it may move on. */
export interface Ended extends Finished<NodeResult> {
  /** For a daemon that still runs, how it will end. */
  readonly stopped?: Promise<Finished<NodeResult> | undefined>;
}

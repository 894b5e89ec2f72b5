// What the page and its routes say to each other. The browser's code imports this file, so it imports only plain types.

export type RunState = 'pending' | 'running' | 'suspended' | 'interrupted' | 'succeeded' | 'failed' | 'error';

export interface Session {
  readonly subject: string;
  readonly namespaces: readonly string[];
}

export interface RunHead {
  readonly uid: string;
  readonly name: string;
  readonly namespace: string;
  readonly kind: string;
  readonly state: RunState;
  readonly createdAt: number;
  readonly finishedAt?: number;
  /** The template, Pipeline or schedule that it was made from. */
  readonly origin?: string;
}

export interface RunList {
  readonly runs: readonly RunHead[];
  readonly next?: string;
  /** The server's clock, against which running times are shown. */
  readonly now: number;
}

/** `unstarted` is planned, `waiting` is queued or short of a lock, `suspended` waits for a person, and `interrupted` has lost its engine. */
export type NodeState =
  'unstarted' | 'waiting' | 'suspended' | 'running' | 'interrupted' | 'succeeded' | 'failed' | 'error' | 'skipped';

export type Role = 'task' | 'group' | 'fan' | 'retry' | 'approval' | 'daemon';

/** A node. Ids count from the root's 0, and a parent's is lower than its children's. Times are since `createdAt`. */
export type NodeRow = readonly [
  id: number,
  key: string,
  parent: number,
  name: string,
  role: Role,
  state: NodeState,
  startMs: number | null,
  endMs: number | null,
  stage: number,
  after: readonly number[],
  remark: string,
];

/** The first update of a stream has every row, and later ones those that changed. */
export interface RunUpdate {
  readonly run: RunHead;
  readonly now: number;
  /** Lets other requests use the history that this stream has open. */
  readonly view: string;
  /** Forget all earlier rows. */
  readonly reset: boolean;
  readonly rows: readonly NodeRow[];
  /** What was asked of the run that it has yet to finish. */
  readonly request?: 'suspend' | 'stop' | 'terminate';
  /** How many times it has been retried. */
  readonly generation: number;
  readonly lastEventAt: number;
  readonly deleted?: true;
}

export interface Named {
  readonly name: string;
  readonly value: string;
}

export interface NodeDetail {
  readonly message?: string;
  readonly facts: readonly Named[];
  readonly inputs: readonly Named[];
  readonly outputs: readonly Named[];
  readonly artifacts: readonly ArtifactHead[];
  readonly steps: readonly StepDetail[];
  /** Set while it waits for a person. */
  readonly approval?: readonly Parameter[];
}

export interface ArtifactHead {
  readonly name: string;
  readonly direction: 'input' | 'output';
  readonly place: string;
  readonly deleted?: boolean;
}

export interface StepDetail {
  readonly container: string;
  readonly name: string;
  readonly state: NodeState;
  readonly exitCode?: number;
  readonly startedAt?: number;
  readonly finishedAt?: number;
}

export interface ArtifactPreview {
  readonly size?: number;
  /** A file that isn't text, or is past the limits, has only its name. */
  readonly files: readonly { readonly name: string; readonly text?: string; readonly cut?: boolean }[];
  readonly more: boolean;
}

export interface LogPiece {
  readonly label: string;
  readonly container: string;
  readonly at: number;
  /** Whole lines. */
  readonly text: string;
  readonly cursor: string;
}

export interface SourceFile {
  readonly name: string;
  readonly text: string;
}

export interface Parameter {
  readonly name: string;
  readonly required: boolean;
  /** Arrays and objects are JSON. */
  readonly default?: string;
  readonly choices?: readonly string[];
  readonly description?: string;
  readonly type?: 'array' | 'object';
}

export interface Template {
  readonly kind: string;
  readonly namespace: string;
  readonly name: string;
  readonly description?: string;
  readonly parameters: readonly Parameter[];
  /** Argo's templates, the default first. */
  readonly entrypoints: readonly string[];
  /** Selects the runs that were made from it. */
  readonly selector: string;
  readonly schedule?: Schedule;
}

export interface Schedule {
  readonly expressions: readonly string[];
  readonly timezone?: string;
  readonly suspended: boolean;
  readonly lastAt?: number;
  readonly nextAt?: number;
  readonly problem?: string;
}

export type Submission = { readonly namespace: string } & (
  | { readonly text: string }
  | { readonly kind: string; readonly name: string; readonly values: readonly Named[]; readonly entrypoint?: string }
);

export interface Finding {
  readonly severity: 'error' | 'warning' | 'notice';
  readonly message: string;
  readonly hint?: string;
  readonly file?: string;
  readonly line?: number;
  readonly column?: number;
  readonly endLine?: number;
  readonly endColumn?: number;
}

/** Text that holds definitions and no run is saved instead of started. */
export interface Verdict {
  readonly action: 'start' | 'save';
  readonly findings: readonly Finding[];
  readonly uid?: string;
  /** The kinds of what was saved. */
  readonly saved?: readonly string[];
}

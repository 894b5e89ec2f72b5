import type { PodAttempt, PodDriver, PodPlan, PodResult, SavedArtifact } from '../pod/index.ts';
import type { NodeRecord } from './history.ts';
import type { NamedValue } from './journal.ts';

/** Answers in place of some or all of a run's work. The same node always gets the same answer. */
export interface Mocks {
  /** Runs the node's pod on `driver`, but for the containers that are mocked. */
  runPod(node: NodeRecord, plan: PodPlan, attempt: PodAttempt, driver: PodDriver): Promise<PodResult>;
  /** For work that is no pod. Undefined if it is to be done. */
  replyTo(node: NodeRecord): Reply | undefined;
  /** What to say of this pod, or of other work that was mocked, where the run as a whole doesn't make it plain. */
  remarkOn(pod?: PodResult): string | undefined;
  /** The memo cache outlives the run, so nothing that a mock gave may get into it. */
  readonly bypassesCache: boolean;
}

export interface Reply {
  /** `Infinity` never comes. */
  readonly durationMs: number;
  readonly failure?: { readonly phase: 'failed' | 'error'; readonly message: string };
  readonly outputs: readonly (NamedValue & { readonly type: 'string' | 'array' | 'object' })[];
  readonly artifacts: readonly SavedArtifact[];
  /** Standard output, or the body of a response. */
  readonly text?: string;
  /** Set if a mock spells out the answer to a request, which is then judged as a real one. */
  readonly response?: { readonly status: number; readonly headers: readonly NamedValue[] };
}

import type { ConfigSource } from '../../pod/index.ts';
import type { RootNode } from '../execute.ts';
import type { History, NodeRecord } from '../history.ts';
import type { JournalEvent } from '../journal.ts';

/** A run's program, before or after an edit. */
export interface Version {
  readonly root: RootNode;
  /** A pod that reads an edited ConfigMap counts as edited. Secrets are never compared. */
  readonly config: ConfigSource;
}

export interface RetryRequest {
  /** It is only read. */
  readonly history: History;
  /** The program that made the history. */
  readonly before: Version;
  /** Left out, nothing was edited. */
  readonly after?: Version;
  /** By key: nodes to run again however they ended, each with the reason. */
  readonly forced?: ReadonlyMap<string, string>;
  /** As upstream's retry has it, work that succeeded stays though the edit would change it. */
  readonly keepsChanged?: boolean;
  /** Also run again the failures that the author allows for. */
  readonly allFailures?: boolean;
  /** What went when the run ended, and must be made again if anything runs. */
  readonly lost?: {
    /** By key: nodes whose products are gone, each with the reason. */
    readonly work?: ReadonlyMap<string, string>;
    /** The volumes that last as long as the run. */
    readonly claims?: boolean;
  };
  readonly now: number;
  mask?(text: string): string;
}

/** A node that runs, though nothing that it waits for does. */
export interface Rerun {
  /** As the history has it. One that never started has no children, and is in no parent's. */
  readonly node: NodeRecord;
  readonly reason: string;
}

export interface RetryPlan {
  /** Appended to the journal as one segment, these open the generation. The run then goes on as after a kill. */
  readonly events: readonly JournalEvent[];
  /** Finished work that stays: pods, and nodes with no children that weren't skipped. */
  readonly reused: readonly NodeRecord[];
  readonly reruns: readonly Rerun[];
  /** Work that is dropped because it waits for one of the `reruns`. */
  readonly followers: readonly NodeRecord[];
  /** Nodes that the program no longer has. */
  readonly removed: readonly NodeRecord[];
  /** Volumes are never rewound: `node` will find the one at `path` as `writer`, which ran later, left it. */
  readonly overwritten: readonly { readonly path: string; readonly node: NodeRecord; readonly writer: NodeRecord }[];
}

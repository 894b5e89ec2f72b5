// Looking back at a run, whether windlass made it or a cluster did.
import type { History, NodeRecord } from '../../kernel/index.ts';
import type { RunIdentity } from '../identity.ts';
import type { Account } from './explanation.ts';

export interface RecordedRun {
  readonly identity: RunIdentity;
  readonly history: History;
}

/** What a dialect can tell of one run, from its files and its history. */
export interface Inquiry extends RecordedRun {
  /** The children that a node's definition gives it and that never started, as records that are in no history. */
  readonly unstartedIn: (node: NodeRecord) => NodeRecord[];
  readonly account: (node: NodeRecord) => Promise<Account>;
}

/** The note on a node that an export names, without saying how it ended. */
export const UNRECORDED_NOTE = 'unrecorded';
/** The note that lists other names to which a node answers, such as its pod's. */
export const ALIASES_NOTE = 'aliases';

export function unstartedNode(parent: NodeRecord | undefined, name: string, kind: string, info?: unknown): NodeRecord {
  return { key: '', parent, name, kind, info, children: [], startedAt: 0, generation: 0 };
}

export function hasStarted({ key }: NodeRecord): boolean {
  return key !== '';
}

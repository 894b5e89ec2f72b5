import type { ContainerResult, PodResult } from '../pod/index.ts';
import type {
  GenerationEvent,
  JournalEvent,
  NamedValue,
  NodeEvent,
  NodeLabel,
  Outcome,
  Signal,
  WantedValue,
} from './journal.ts';

export interface NodeRecord extends NodeLabel {
  readonly key: string;
  readonly parent?: NodeRecord;
  /** In the order in which they started. */
  readonly children: NodeRecord[];
  readonly startedAt: number;
  /** The generation in which it started. */
  readonly generation: number;
  /** A retry started it again around finished children, without giving it a turn. */
  isReopened?: boolean;
  finishedAt?: number;
  outcome?: Outcome;
  facts?: Map<string, unknown>;
  notes?: Map<string, unknown>;
  /** Set while the node waits for a lock or, with `wants`, for `resume`. */
  waiting?: { readonly reason: string; readonly wants?: readonly WantedValue[] };
  /** Set once `resume` has released it, which may be before a replay reaches it. */
  released?: readonly NamedValue[];
  refusal?: (Signal & { kind: 'resume' })['refusal'];
  /** Values that came before the release, the latest first. */
  supplied?: readonly NamedValue[];
  /** The containers that have started, until `pod` tells the whole story. */
  containers?: Map<string, { readonly label: string; readonly startedAt: number; result?: ContainerResult }>;
  /** Set once a daemon was ready. */
  ip?: string;
  pod?: PodResult;
}

const REOPENED: Partial<NodeRecord> = {
  isReopened: true,
  finishedAt: undefined,
  outcome: undefined,
  facts: undefined,
  notes: undefined,
  waiting: undefined,
  released: undefined,
  refusal: undefined,
  supplied: undefined,
  containers: undefined,
  ip: undefined,
  pod: undefined,
};

/** What a journal says so far. The kernel replays from it, and every view of a run is a projection of it. */
export class History {
  readonly nodes = new Map<string, NodeRecord>();
  /** Run-wide values, each the last that was shared under its name. */
  readonly shared = new Map<string, unknown>();
  /** Values that a retry may have made void. */
  readonly formerlyShared = new Map<string, unknown>();
  /** How `shared` came about. */
  shares: (NodeEvent & { type: 'share' })[] = [];
  signals: Signal[] = [];
  root: NodeRecord | undefined;
  /** How many times the run has been retried. */
  generation = 0;
  suspended = false;
  lastSignalId = 0;
  /** How long the run has been without an engine, counted from the last event before each takeover. */
  downtimeMs = 0;
  lastEventAt: number | undefined;

  constructor(events: Iterable<JournalEvent> = []) {
    for (const event of events) this.apply(event);
  }

  apply(event: JournalEvent): void {
    if (event.type === 'takeover') this.#takeOver(event);
    else if (event.type === 'signal') this.#signal(event.signal, event.id);
    else if (event.type === 'generation') this.#nextGeneration(event);
    else if (event.type === 'start') this.#start(event);
    else if (event.type !== 'alive') this.#update(this.node(event.key), event);
    if ('at' in event) this.lastEventAt = event.at;
  }

  node(key: string): NodeRecord {
    const node = this.nodes.get(key);
    if (!node) throw new Error(`the journal speaks of node ${key}, which never started`);
    return node;
  }

  #takeOver({ at, podsRanOn }: JournalEvent & { type: 'takeover' }): void {
    if (!podsRanOn) this.downtimeMs += Math.max(0, at - (this.lastEventAt ?? at));
  }

  #signal(signal: Signal, id: number | undefined): void {
    this.signals.push(signal);
    this.lastSignalId = id ?? this.lastSignalId;
    if (signal.kind === 'suspend') this.suspended = true;
    if (signal.kind === 'supply') this.#supply(this.nodes.get(signal.node), signal.values);
    if (signal.kind !== 'resume') return;
    if (signal.node === undefined) this.suspended = false;
    if (signal.runOnly) return;
    for (const node of signal.node === undefined ? this.nodes.values() : [this.nodes.get(signal.node)]) {
      if (!node?.waiting?.wants || node.released) continue;
      node.released = signal.values ?? [];
      node.refusal = signal.refusal;
    }
  }

  #supply(node: NodeRecord | undefined, values: readonly NamedValue[]): void {
    if (node?.waiting?.wants && !node.released) node.supplied = [...values, ...(node.supplied ?? [])];
  }

  #start(event: NodeEvent & { type: 'start' }): void {
    const { key, name, kind, transparent, info, at, generation = this.generation } = event;
    const known = this.nodes.get(key);
    if (known) return void Object.assign(known, { name, kind, transparent, info, startedAt: at, generation });
    const parent = event.parent === undefined ? undefined : this.node(event.parent);
    const node: NodeRecord = { key, parent, name, kind, transparent, info, children: [], startedAt: at, generation };
    this.nodes.set(key, node);
    if (parent) parent.children.push(node);
    else this.root = node;
  }

  #nextGeneration({ dropped, reopened }: GenerationEvent): void {
    this.generation++;
    this.signals = [];
    this.suspended = false;
    const doomed = dropped.map((key) => this.node(key));
    const parents = new Set(doomed.flatMap(({ parent }) => parent ?? []));
    for (const { key, children } of doomed) {
      this.nodes.delete(key);
      for (const child of children) doomed.push(child);
    }
    for (const { children } of parents) {
      for (const child of children.splice(0)) if (this.nodes.has(child.key)) children.push(child);
    }
    for (const key of reopened) Object.assign(this.node(key), REOPENED);

    const voided = new Set(reopened);
    for (const [name, value] of this.shared) this.formerlyShared.set(name, value);
    this.shared.clear();
    this.shares = this.shares.filter(({ key }) => this.nodes.has(key) && !voided.has(key));
    for (const { name, value } of this.shares) this.shared.set(name, value);
  }

  #update(node: NodeRecord, event: Exclude<NodeEvent, { type: 'start' }>): void {
    switch (event.type) {
      case 'fact':
        (node.facts ??= new Map()).set(event.name, event.value);
        break;
      case 'note':
        (node.notes ??= new Map()).set(event.name, event.value);
        break;
      case 'share':
        (node.facts ??= new Map()).set(sharedFact(event.name), true);
        this.shared.set(event.name, event.value);
        this.shares.push(event);
        break;
      case 'wait':
        node.waiting = event.reason === undefined ? undefined : { reason: event.reason, wants: event.wants };
        break;
      case 'container':
        (node.containers ??= new Map()).set(event.name, { label: event.label, startedAt: event.at });
        break;
      case 'containerEnd': {
        const { result } = event;
        const startedAt = result.startedAt ?? node.startedAt;
        (node.containers ??= new Map()).set(result.name, { label: result.label, startedAt, result });
        break;
      }
      case 'ready':
        node.ip = event.ip;
        break;
      case 'pod':
        node.pod = event.result;
        node.containers = undefined;
        break;
      case 'end':
        node.finishedAt = event.at;
        node.outcome = event.outcome;
        break;
      default:
        throw new Error(`the journal holds an unknown event: ${JSON.stringify(event satisfies never).slice(0, 80)}`);
    }
  }
}

export function sharedFact(name: string): string {
  return `shared:${name}`;
}

import { History } from '../../kernel/index.ts';
import type { ListedRun, Store } from '../../store/index.ts';
import type { RunState, RunSummary } from '../backend.ts';
import type { Fleet } from './fleet.ts';

const MOST_KEPT = 5000;

/** Sums runs up. What an unfinished one is doing is only in its journal, of which each part is read once. */
export class Summaries {
  readonly #store: Store;
  readonly #fleet: Fleet;
  readonly #followed = new Map<number, { readonly history: History; segment: number; state: RunState }>();

  constructor(store: Store, fleet: Fleet) {
    this.#store = store;
    this.#fleet = fleet;
  }

  /** `history` saves reading the journal, and keeps the summary from running ahead of it. */
  of(run: ListedRun, history?: History): RunSummary {
    const { uid, name, namespace, dialect, kind, createdAt, labels } = run;
    const phase = history ? history.root?.outcome?.phase : run.phase;
    const finishedAt = (history ? history.root?.finishedAt : run.finishedAt) ?? undefined;
    if (run.phase !== null) this.forget(run.id);
    const state = phase ? (phase === 'skipped' ? 'succeeded' : phase) : this.#unfinished(run, history);
    return { uid, name, namespace, dialect, kind, createdAt, labels, finishedAt, state };
  }

  forget(id: number): void {
    this.#followed.delete(id);
  }

  isLive(run: Pick<ListedRun, 'id' | 'uid'>): boolean {
    return this.#fleet.handleOf(run) !== undefined || this.#store.isLive(run.uid);
  }

  #unfinished(run: ListedRun, history: History | undefined): RunState {
    if (!this.isLive(run)) return 'interrupted';
    if (history) return stateOf(history);
    if (this.#followed.size > MOST_KEPT) this.#followed.clear();
    const followed = this.#followed.get(run.id) ?? { history: new History(), segment: 0, state: 'pending' };
    this.#followed.set(run.id, followed);
    const { segment } = followed;
    for (const event of this.#store.eventsOf(run, followed)) followed.history.apply(event);
    if (followed.segment > segment) followed.state = stateOf(followed.history);
    return followed.state;
  }
}

function stateOf({ root, nodes, suspended }: History): RunState {
  if (suspended) return 'suspended';
  for (const { waiting, outcome } of nodes.values()) if (waiting?.wants && !outcome) return 'suspended';
  return root && (root.children.length > 0 || root.kind === 'TaskRun') ? 'running' : 'pending';
}

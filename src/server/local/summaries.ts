import { waitsForSomeone } from '../../engine/approvals.ts';
import type { History } from '../../kernel/index.ts';
import type { ListedRun, Store } from '../../store/index.ts';
import type { RunState, RunSummary } from '../backend.ts';
import type { DrivenRuns } from './driven-runs.ts';
import type { Histories } from './histories.ts';

/** Sums runs up. What an unfinished one is doing is only in its history. */
export class Summaries {
  readonly #store: Store;
  readonly #driven: DrivenRuns;
  readonly #histories: Histories;

  constructor(store: Store, driven: DrivenRuns, histories: Histories) {
    this.#store = store;
    this.#driven = driven;
    this.#histories = histories;
  }

  /** `history` saves reading the journal, and keeps the summary from running ahead of it. */
  of(run: ListedRun, history?: History): RunSummary {
    const { uid, name, namespace, dialect, kind, createdAt, labels } = run;
    const phase = history ? history.root?.outcome?.phase : run.phase;
    const finishedAt = (history ? history.root?.finishedAt : run.finishedAt) ?? undefined;
    const state = phase ? (phase === 'skipped' ? 'succeeded' : phase) : this.#unfinished(run, history);
    return { uid, name, namespace, dialect, kind, createdAt, labels, finishedAt, state };
  }

  isLive(run: Pick<ListedRun, 'id' | 'uid'>): boolean {
    return this.#driven.handleOf(run) !== undefined || this.#store.isLive(run.uid);
  }

  #unfinished(run: ListedRun, history: History | undefined): RunState {
    return this.isLive(run) ? stateOf(history ?? this.#histories.of(run)) : 'interrupted';
  }
}

function stateOf(history: History): RunState {
  if (waitsForSomeone(history)) return 'suspended';
  const { root } = history;
  return root && (root.children.length > 0 || root.kind === 'TaskRun') ? 'running' : 'pending';
}

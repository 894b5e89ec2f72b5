import type { History } from '../../kernel/index.ts';
import type { Replay, Store, StoredRun } from '../../store/index.ts';
import type { DrivenRuns } from './driven-runs.ts';

const MOST_KEPT = 100;
const KEPT_MS = 30_000;

/** What runs have done so far, without reading a journal again for each reader. */
export class Histories {
  readonly #store: Store;
  readonly #driven: DrivenRuns;
  /** Of runs that this process doesn't drive, in the order in which they were last asked for. */
  readonly #replays = new Map<number, { readonly replay: Replay; readonly timer: NodeJS.Timeout }>();

  constructor(store: Store, driven: DrivenRuns) {
    this.#store = store;
    this.#driven = driven;
  }

  /** It is shared, so it may move on at any `await`, and it may be a moment ahead of the journal. */
  of(run: StoredRun): History {
    return this.#driven.historyOf(run) ?? this.#replay(run);
  }

  #replay(run: StoredRun): History {
    const kept = this.#replays.get(run.id) ?? {
      replay: this.#store.replayOf(run),
      timer: setTimeout(() => this.#forget(run.id), KEPT_MS).unref(),
    };
    // Out of the map meanwhile, so that a damaged journal leaves no half of a history for the next reader.
    this.#replays.delete(run.id);
    const history = kept.replay.catchUp();
    this.#replays.set(run.id, kept);
    kept.timer.refresh();
    const [oldest] = this.#replays.keys();
    if (oldest !== undefined && this.#replays.size > MOST_KEPT) this.#forget(oldest);
    return history;
  }

  #forget(id: number): void {
    clearTimeout(this.#replays.get(id)?.timer);
    this.#replays.delete(id);
  }
}

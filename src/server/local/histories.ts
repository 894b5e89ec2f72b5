import { History } from '../../kernel/index.ts';
import type { Store, StoredRun } from '../../store/index.ts';
import type { Fleet } from './fleet.ts';

const MOST_KEPT = 100;
const KEPT_MS = 30_000;

interface Replay {
  readonly history: History;
  readonly cursor: { segment: number };
  readonly timer: NodeJS.Timeout;
}

/** What runs have done so far, without reading a journal again for each reader. */
export class Histories {
  readonly #store: Store;
  readonly #fleet: Fleet;
  /** Of runs that this process doesn't drive, in the order in which they were last asked for. */
  readonly #replays = new Map<number, Replay>();

  constructor(store: Store, fleet: Fleet) {
    this.#store = store;
    this.#fleet = fleet;
  }

  /** It is shared, so it may move on at any `await`, and it may be a moment ahead of the journal. */
  of(run: StoredRun): History {
    return this.#fleet.historyOf(run) ?? this.#replay(run);
  }

  #replay(run: StoredRun): History {
    const replay = this.#replays.get(run.id) ?? {
      history: new History(),
      cursor: { segment: 0 },
      timer: setTimeout(() => this.#forget(run.id), KEPT_MS).unref(),
    };
    // Out of the map meanwhile, so that a damaged journal leaves no half of a history for the next reader.
    this.#replays.delete(run.id);
    for (const event of this.#store.eventsOf(run, replay.cursor)) replay.history.apply(event);
    this.#replays.set(run.id, replay);
    replay.timer.refresh();
    const [oldest] = this.#replays.keys();
    if (oldest !== undefined && this.#replays.size > MOST_KEPT) this.#forget(oldest);
    return replay.history;
  }

  #forget(id: number): void {
    clearTimeout(this.#replays.get(id)?.timer);
    this.#replays.delete(id);
  }
}

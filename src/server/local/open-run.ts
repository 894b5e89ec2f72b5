import type { Explainer } from '../../engine/explain.ts';
import type { JournalEvent } from '../../kernel/index.ts';
import type { ListedRun, Store } from '../../store/index.ts';
import type { OpenRun } from '../backend.ts';
import { newsOf } from './news.ts';
import type { Summaries } from './summaries.ts';

export function openRun(store: Store, summaries: Summaries, run: ListedRun): OpenRun {
  const replay = store.replayOf(run);
  const history = replay.catchUp();
  let summary = summaries.of(run, history);
  let explaining: { readonly generation: number; readonly explain: Explainer } | undefined;
  return {
    history,
    get summary() {
      return summary;
    },
    get version() {
      return String(replay.segments);
    },
    sources: async () => store.runs.inputOf(run).sources,
    async explain(key) {
      // Only a retry changes a run's files.
      const { generation } = history;
      if (explaining?.generation !== generation) {
        const { explainerOf } = await import('../../engine/explain.ts');
        explaining = { generation, explain: await explainerOf(store.runs.inputOf(run), run) };
      }
      return explaining.explain(history, key);
    },
    async advance(signal) {
      for (; !signal.aborted; await newsOf(store, run.id, signal)) {
        const now = store.listing.withId(run.id);
        if (!now) return undefined;
        const events: JournalEvent[] = [];
        replay.catchUp(events);
        const { state } = summary;
        summary = summaries.of(now, history);
        if (events.length > 0 || summary.state !== state) return events;
      }
      return undefined;
    },
  };
}

import { History, type JournalEvent } from '../../kernel/index.ts';
import type { ListedRun, Store } from '../../store/index.ts';
import type { OpenRun } from '../backend.ts';
import { newsOf } from './news.ts';
import type { Summaries } from './states.ts';

export function openRun(store: Store, summaries: Summaries, run: ListedRun): OpenRun {
  const cursor = { segment: 0 };
  const history = new History(store.eventsOf(run, cursor));
  let summary = summaries.of(run, history);
  return {
    history,
    get summary() {
      return summary;
    },
    get version() {
      return String(cursor.segment);
    },
    sources: async () => store.runs.inputOf(run).sources,
    explain: async (key) =>
      (await import('../../engine/explain.ts')).explainNode(store.runs.inputOf(run), run, history, key),
    async advance(signal) {
      for (; !signal.aborted; await newsOf(store, run.id, signal)) {
        const now = store.listing.withId(run.id);
        if (!now) return undefined;
        const events: JournalEvent[] = [...store.eventsOf(run, cursor)];
        for (const event of events) history.apply(event);
        const { state } = summary;
        summary = summaries.of(now, history);
        if (events.length > 0 || summary.state !== state) return events;
      }
      return undefined;
    },
  };
}

import { setImmediate as nextTurn, setTimeout as delay } from 'node:timers/promises';
import type { History } from '../../kernel/index.ts';
import { isCurrent, readLog, type ListedRun, type Store } from '../../store/index.ts';
import type { LogChunk, LogQuery } from '../backend.ts';
import { Refusal } from '../refusal.ts';
import type { Histories } from './histories.ts';
import type { Summaries } from './summaries.ts';

const POLL_MS = 100;
const FRAMES_PER_TURN = 500;

/** Everything comes from the log's file, so a slow reader neither holds up the step nor makes anything pile up. */
export async function* logsOf(
  store: Store,
  summaries: Summaries,
  histories: Histories,
  run: ListedRun,
  { nodes, after = '0', follow = false, signal }: LogQuery & { readonly signal: AbortSignal },
): AsyncGenerator<LogChunk> {
  if (!/^\d{1,15}$/.test(after)) throw new Refusal('invalid', `"${after}" is not a place in a log`);
  let [position, frames] = [Number(after), 0];
  for (;;) {
    // Asked before reading, so that the last lines aren't missed.
    const isLive = follow && summaries.isLive(run);
    const history = histories.of(run);
    const hasMore = isLive && !haveEnded(history, nodes);
    for (const frame of readLog(store.pathsOf(run.uid).log, position)) {
      const { key, container, label, stream, at, end } = frame;
      position = end;
      if ((nodes?.has(key) ?? true) && isCurrent(frame, history))
        yield { key, container, label, stream, at, lines: frame.read(), cursor: String(end) };
      if (++frames % FRAMES_PER_TURN === 0) await nextTurn();
      if (signal.aborted) return;
    }
    if (hasMore) await delay(POLL_MS);
    if (!hasMore || signal.aborted) return;
  }
}

function haveEnded({ root, nodes }: History, keys: ReadonlySet<string> | undefined): boolean {
  return root?.outcome !== undefined || (keys !== undefined && [...keys].every((key) => nodes.get(key)?.outcome));
}

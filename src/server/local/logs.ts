import { followLog, isBetweenFrames } from '../../engine/history/logs.ts';
import type { ListedRun, Store } from '../../store/index.ts';
import type { LogChunk, LogQuery } from '../backend.ts';
import { haveEnded } from '../followed-nodes.ts';
import { Refusal } from '../refusal.ts';
import type { Histories } from './histories.ts';
import type { Summaries } from './summaries.ts';

export async function* logsOf(
  store: Store,
  summaries: Summaries,
  histories: Histories,
  run: ListedRun,
  { nodes, after = '0', follow = false, signal }: LogQuery & { readonly signal: AbortSignal },
): AsyncGenerator<LogChunk> {
  const frames = followLog(store.pathsOf(run.uid).log, {
    from: Number(after),
    look() {
      const isLive = follow && summaries.isLive(run);
      const history = histories.of(run);
      return { history, mayGrow: isLive && !history.root?.outcome && !haveEnded(history, nodes) };
    },
    isWanted: ({ key }) => nodes?.has(key) ?? true,
    signal,
  });
  for await (const frame of frames) {
    const { key, container, label, stream, at, end } = frame;
    yield { key, container, label, stream, at, lines: frame.read(), cursor: String(end) };
  }
}

export function requirePlace(store: Store, { uid }: ListedRun, after = '0'): void {
  if (!/^\d{1,15}$/.test(after) || !isBetweenFrames(store.pathsOf(uid).log, Number(after)))
    throw new Refusal('invalid', `"${after}" is not a place in this log`);
}

import { errorMessage } from '../system/index.ts';
import { apiErrorOf, UnreachableError } from './errors.ts';
import type { ApiRequest, Requester } from './transport.ts';

/** A bookmark's object has only `metadata.resourceVersion`. */
export interface WatchEvent<T> {
  readonly type: 'ADDED' | 'MODIFIED' | 'DELETED' | 'BOOKMARK';
  readonly object: T;
}

const SHORTEST_WATCH_SECONDS = 300;

export async function* watchEvents<T>(api: Requester, request: ApiRequest): AsyncIterable<WatchEvent<T>> {
  // The server ends the watch in time, so a longer silence means that the connection died unnoticed.
  const timeoutSeconds = Math.floor(SHORTEST_WATCH_SECONDS * (1 + Math.random()));
  const query = { ...request.query, watch: true, allowWatchBookmarks: true, timeoutSeconds };
  const response = await api.stream({ ...request, query, silenceMs: (timeoutSeconds + 30) * 1000 });
  for await (const line of linesOf(response.setEncoding('utf8'), request.signal)) {
    const event = JSON.parse(line) as WatchEvent<T> | { type: 'ERROR'; object: { code?: number } };
    if (event.type === 'ERROR') throw apiErrorOf(event.object.code ?? 500, JSON.stringify(event.object));
    yield event;
  }
}

/** Whole lines only: what a cut leaves of the last one is dropped. */
async function* linesOf(chunks: AsyncIterable<string>, signal?: AbortSignal): AsyncIterable<string> {
  let begun = '';
  try {
    for await (const chunk of chunks) {
      const lines = chunk.split('\n');
      lines[0] = begun + lines[0];
      begun = lines.pop() ?? '';
      yield* lines.filter((line) => line !== '');
    }
  } catch (cause) {
    signal?.throwIfAborted();
    throw new UnreachableError(`a watch on the cluster was cut: ${errorMessage(cause)}`, { cause });
  }
}

import type { Stream } from '../../pod/index.ts';
import type { Api } from './api.ts';
import { readFrames } from './frames.ts';

/**
 * A container's output from its first byte to its last, whether or not it has ended. Engines that follow a log can miss
 * the container's end, and then lose its last lines or wait for ever. So the log is read once more after the end.
 */
export async function* replayOutput(api: Api, id: string): AsyncGenerator<[Stream, Buffer]> {
  const given = { stdout: 0, stderr: 0 };
  async function* rest(follow: '0' | '1', signal?: AbortSignal): AsyncGenerator<[Stream, Buffer]> {
    const log = await api.stream(`GET /containers/${id}/logs`, { query: { follow, stdout: '1', stderr: '1' }, signal });
    const read = { stdout: 0, stderr: 0 };
    for await (const [stream, chunk] of readFrames(log)) {
      const unseen = chunk.subarray(Math.max(0, given[stream] - read[stream]));
      read[stream] += chunk.length;
      given[stream] += unseen.length;
      if (unseen.length > 0) yield [stream, unseen];
    }
  }
  const hasEnded = new AbortController();
  const stopFollowing = () => hasEnded.abort();
  const ended = api.json(`POST /containers/${id}/wait`);
  ended.then(stopFollowing, stopFollowing);
  try {
    yield* rest('1', hasEnded.signal);
  } catch (error) {
    if (!hasEnded.signal.aborted) throw error;
  }
  await ended;
  yield* rest('0');
}

import { onAbort } from '../../system/index.ts';

const AT_ONCE = 4;

/** Works on a few items at a time. The first failure stops the rest, and is thrown once they have all ended. */
export async function inParallel<T>(
  items: Iterable<T> | AsyncIterable<T>,
  work: (item: T, signal: AbortSignal) => Promise<unknown>,
  signal: AbortSignal,
): Promise<void> {
  const failed = new AbortController();
  const stopListening = onAbort(signal, () => failed.abort(signal.reason));
  const queue = (async function* () {
    yield* items;
  })();
  const worker = async (): Promise<void> => {
    for await (const item of queue) {
      failed.signal.throwIfAborted();
      await work(item, failed.signal);
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, () => worker().catch((error: unknown) => failed.abort(error))));
  stopListening();
  failed.signal.throwIfAborted();
}

import type { Context } from 'hono';

/**
 * A response whose next part is asked for only when the client has taken the last, so a slow reader holds up its own
 * source and costs no memory. The signal aborts when the client has gone.
 */
export function streamOf(
  c: Context,
  parts: (signal: AbortSignal) => AsyncIterable<string | Buffer>,
  contentType: string,
): Response {
  const gone = new AbortController();
  let iterator: AsyncIterator<string | Buffer, unknown> | undefined;
  const body = new ReadableStream<Uint8Array>(
    {
      async pull(controller) {
        const next = await (iterator ??= parts(gone.signal)[Symbol.asyncIterator]()).next().catch((error: unknown) => {
          if (!gone.signal.aborted) throw error;
        });
        if (!next || gone.signal.aborted) return;
        if (next.done) controller.close();
        else controller.enqueue(typeof next.value === 'string' ? Buffer.from(next.value) : next.value);
      },
      async cancel() {
        gone.abort();
        await iterator?.return?.();
      },
    },
    { highWaterMark: 0 },
  );
  // Without the second, the adapter holds the headers back in the hope of a short body; the third is for nginx.
  return c.body(body, 200, { 'content-type': contentType, 'transfer-encoding': 'chunked', 'x-accel-buffering': 'no' });
}

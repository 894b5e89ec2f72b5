import { onAbort } from '../system/index.ts';

interface SilenceWatch {
  /** Aborted along with the caller's, or when no byte has moved for too long. */
  readonly signal: AbortSignal;
  /** The same chunks, each of which is a sign of life. */
  readonly heard: (chunks: AsyncIterable<Buffer>) => AsyncGenerator<Buffer>;
  readonly end: () => void;
}

/** For a transfer, which may take any time as long as bytes keep moving. `fault` gives the reason for the abort. */
export function watchForSilence(limitMs: number, fault: () => Error, signal: AbortSignal): SilenceWatch {
  const over = new AbortController();
  const timer = setTimeout(() => over.abort(fault()), limitMs);
  const stopListening = onAbort(signal, () => over.abort(signal.reason));
  return {
    signal: over.signal,
    async *heard(chunks) {
      for await (const chunk of chunks) {
        timer.refresh();
        yield chunk;
      }
    },
    end() {
      clearTimeout(timer);
      stopListening();
    },
  };
}

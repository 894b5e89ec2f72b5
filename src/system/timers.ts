import { onAbort } from './abort.ts';

/** Node fires a longer timer at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** `setTimeout` for a wait of any length. Returns how to cancel it. */
export function startTimer(ms: number, fire: () => void): () => void {
  let timer: NodeJS.Timeout;
  const arm = (leftMs: number): void => {
    timer =
      leftMs > LONGEST_TIMER_MS
        ? setTimeout(arm, LONGEST_TIMER_MS, leftMs - LONGEST_TIMER_MS)
        : setTimeout(fire, leftMs);
  };
  arm(ms);
  return () => clearTimeout(timer);
}

/** Resolves after `ms`, or as soon as the signal is aborted. */
export function pause(ms: number, signal: AbortSignal): Promise<void> {
  if (ms <= 0 || signal.aborted) return Promise.resolve();
  return new Promise((resolve) => {
    const wake = (): void => {
      cancel();
      stopListening();
      resolve();
    };
    const cancel = startTimer(ms, wake);
    const stopListening = onAbort(signal, wake);
  });
}

/** Asks again and again, and gives whether the answer was yes in time. `signal` only cuts the pauses short. */
export async function pollUntil(
  holds: () => Promise<boolean>,
  { everyMs, patienceMs, signal }: { everyMs: number; patienceMs: number; signal: AbortSignal },
): Promise<boolean> {
  for (const giveUpAt = Date.now() + patienceMs; Date.now() < giveUpAt; await pause(everyMs, signal)) {
    if (await holds()) return true;
  }
  return false;
}

/** Doubles with each earlier failure. It is up to half less, so that those who failed together don't come back together. */
export function backoffMs(failures: number, firstMs: number, longestMs: number): number {
  return Math.min(firstMs * 2 ** failures, longestMs) * (0.5 + Math.random() / 2);
}

/** Runs `work` with a signal that is aborted along with `signal`, or after `ms`. */
export async function withTimeLimit<T>(
  ms: number,
  signal: AbortSignal,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const limited = new AbortController();
  const cancel = startTimer(ms, () => limited.abort(new Error(`no answer within ${ms / 1000}s`)));
  const stopListening = onAbort(signal, () => limited.abort(signal.reason));
  try {
    return await work(limited.signal);
  } finally {
    cancel();
    stopListening();
  }
}

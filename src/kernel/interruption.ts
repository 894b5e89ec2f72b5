import { onAbort } from '../system/index.ts';

/** Why a scope's signal was aborted. */
export interface Interruption {
  /** `stop`, `terminate`, or a name that the dialect gave to a deadline or an interruption of its own. */
  readonly cause: string;
  readonly message: string;
}

export function interruptionOf(signal: AbortSignal): Interruption | undefined {
  return signal.aborted ? (signal.reason as Interruption) : undefined;
}

/** Aborts `controller` when `signal` is aborted, for the same reason. Returns how to unlink them. */
export function follow(controller: AbortController, signal: AbortSignal): () => void {
  return onAbort(signal, () => controller.abort(signal.reason));
}

/** Waits for what `listen` sets up, or gives undefined once the signal is aborted. `listen` must not settle at once. */
export function waitFor<T>(
  signal: AbortSignal,
  listen: (settle: (value: T) => void) => () => void,
): Promise<T | undefined> {
  if (signal.aborted) return Promise.resolve(undefined);
  return new Promise((resolve) => {
    const settle = (value: T | undefined) => {
      cancel();
      stopListening();
      resolve(value);
    };
    const cancel = listen(settle);
    const stopListening = onAbort(signal, () => settle(undefined));
  });
}

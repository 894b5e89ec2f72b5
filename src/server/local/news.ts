import type { Store } from '../../store/index.ts';
import { onAbort } from '../../system/index.ts';

/** An engine's death, and the deletion of a finished run by another process, are told to nobody. */
export const RECHECK_MS = 1000;

/** Resolves when the run with this id may have changed, when the time is up, or when the signal aborts. */
export function newsOf(store: Store, id: number, signal: AbortSignal, withinMs = RECHECK_MS): Promise<void> {
  const stops: (() => void)[] = [];
  return new Promise<void>((resolve, reject) => {
    const timer = setTimeout(resolve, withinMs);
    stops.push(
      () => clearTimeout(timer),
      onAbort(signal, resolve),
      store.changes.listen(() => resolve(), reject, id),
    );
  }).finally(() => stops.forEach((stop) => stop()));
}

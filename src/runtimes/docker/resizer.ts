import { pause } from '../../system/index.ts';

const GAP_MS = 100;

/**
 * Gives what to call when the window changes. Of two sizes that reach it together, Podman's conmon keeps the first
 * (until its versions of mid-2025), so sizes are sent one at a time, with a gap, and the last one twice.
 */
export function resizer(sendSize: () => Promise<unknown>, ended: AbortSignal): () => void {
  let [owed, isSending] = [0, false];
  const sendAll = async (): Promise<void> => {
    isSending = true;
    while (owed > 0 && !ended.aborted) {
      owed--;
      // A failure means that the container has ended or the engine is lost, which the wait for it reports.
      await sendSize().catch(() => undefined);
      await pause(GAP_MS, ended);
    }
    isSending = false;
  };
  return () => {
    owed = 2;
    if (!isSending) void sendAll();
  };
}

import { hasRunningRemains } from '../runtimes/index.ts';
import type { Store } from '../store/index.ts';

/** How long a yes is believed, since the asking goes to a container engine. */
const BELIEVED_MS = 1000;

/** Tells whether the steps of a run that has lost its engine still run. If so, it says once what ends the wait. */
export function lingeringIn(store: Store, warn: (message: string) => void): (uid: string) => Promise<boolean> {
  const seenAt = new Map<string, number>();
  return async (uid) => {
    if (Date.now() - (seenAt.get(uid) ?? 0) < BELIEVED_MS) return true;
    const run = store.runs.find(uid);
    if (!run || !(await hasRunningRemains(store.pathsOf(uid).work))) return false;
    if (!seenAt.has(uid)) {
      const reference = run.uid.slice(0, 8);
      warn(
        `${run.name} was killed, and keeps its locks while its containers run; ` +
          `"windlass resume ${reference}" or "windlass terminate ${reference}" sees to them`,
      );
    }
    seenAt.set(uid, Date.now());
    return true;
  };
}

import { withTimeLimit } from '../../../system/index.ts';
import { FOLDERS } from '../layout.ts';
import type { Exec } from './exec.ts';
import { Link } from './link.ts';

export const RELEASE_PATIENCE_MS = 10_000;

/**
 * An engine that was killed after it had recorded a pod's result left the agent waiting. This lets it exit.
 * Gives false for an agent that never got its plan, whose pod has nothing worth keeping.
 */
export function releaseStray(exec: Exec, closed: AbortSignal): Promise<boolean> {
  return withTimeLimit(RELEASE_PATIENCE_MS, closed, async (signal) => {
    const link = new Link({
      exec,
      folders: FOLDERS,
      assignment: () => Promise.reject(new Error('it never began')),
      onEvent: () => undefined,
      awaitChance: (failures) => (failures === 0 ? Promise.resolve() : Promise.reject(new Error('it has no agent'))),
      signal,
    });
    link.tell({ type: 'release' });
    // An agent that doesn't answer has exited already, and the pod's status will soon say so.
    await link.keepUp().catch(() => undefined);
    return link.isAssigned !== false;
  });
}

import { rmSync } from 'node:fs';
import { removeRunObjects } from '../../runtimes/kubernetes/index.ts';
import { errorMessage, MachineError } from '../../system/index.ts';
import type { ClusterSettings } from '../options.ts';
import { clientFor } from './reach.ts';

/** Deletes a run's pods and copies and, unless `keepsClaims`, its claims and then `mark`, the file that says it has any. */
export async function removeFromCluster(
  settings: ClusterSettings,
  { uid, mark, keepsClaims }: { readonly uid: string; readonly mark: string; readonly keepsClaims: boolean },
): Promise<void> {
  const { namespace = 'default' } = settings;
  try {
    const client = await clientFor(settings);
    const hasClaims = await removeRunObjects(client, { namespace, uid, keepsClaims }).finally(() => client.close());
    if (!hasClaims) rmSync(mark, { force: true });
  } catch (cause) {
    const what = `what has the label windlass.dev/run=${uid} in namespace "${namespace}"`;
    throw new MachineError(`${what} could not be deleted: ${errorMessage(cause)}`, { cause });
  }
}

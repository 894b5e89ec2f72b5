import { CLAIMS, isForbidden, PODS, type KubeClient } from '../../kubernetes/index.ts';
import { RUN_LABEL } from './names.ts';
import { TYPES } from './objects.ts';

/** Deletes all that a run has made in a namespace. Gives whether it has kept any claim. */
export async function removeRunObjects(
  client: KubeClient,
  { namespace, uid, keepsClaims }: { readonly namespace: string; readonly uid: string; readonly keepsClaims: boolean },
): Promise<boolean> {
  const removals = [PODS, ...Object.values(TYPES)].map(async (type) => {
    const resources = client.resources(type, namespace);
    const found = await resources
      .list({ labelSelector: `${RUN_LABEL}=${uid}`, metadataOnly: true })
      // Who may not list them has made none.
      .catch((error: unknown) => (isForbidden(error) ? [] : Promise.reject(error)));
    if (type === CLAIMS && keepsClaims) return found.length > 0;
    for (const { metadata } of found.filter(({ metadata }) => !metadata.deletionTimestamp)) {
      await resources.delete(metadata.name, type === PODS ? { gracePeriodSeconds: 1 } : {});
    }
    return false;
  });
  return (await Promise.all(removals)).includes(true);
}

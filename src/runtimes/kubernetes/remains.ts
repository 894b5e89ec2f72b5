import { isForbidden, type KubeClient } from '../../kubernetes/index.ts';
import { CLAIMS, PODS, RUN_LABEL } from './names.ts';
import { TYPES } from './objects.ts';

/** Deletes all that a run has made in a namespace. What one may not list, one has not made. */
export async function removeRunObjects(
  client: KubeClient,
  { namespace, uid, keepsClaims }: { readonly namespace: string; readonly uid: string; readonly keepsClaims: boolean },
): Promise<void> {
  const types = [PODS, TYPES.Secret, TYPES.ConfigMap, TYPES.ServiceAccount, ...(keepsClaims ? [] : [CLAIMS])];
  const removals = types.map(async (type) => {
    const resources = client.resources(type, namespace);
    const selection = { labelSelector: `${RUN_LABEL}=${uid}`, metadataOnly: true };
    const found = await resources
      .list(selection)
      .catch((error: unknown) => (isForbidden(error) ? [] : Promise.reject(error)));
    for (const { metadata } of found) {
      if (!metadata.deletionTimestamp)
        await resources.delete(metadata.name, type === PODS ? { gracePeriodSeconds: 1 } : {});
    }
  });
  await Promise.all(removals);
}

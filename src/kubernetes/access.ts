import type { KubeClient } from './client.ts';
import type { OwnerReference } from './objects.ts';
import type { Resources } from './resources.ts';
import { actAsServiceAccount } from './service-account.ts';

/** All that a run's interpreter may do on its cluster. The engine's own rights reach it for CustomRuns alone. */
export interface ClusterAccess {
  readonly namespace: string;
  /** The run's own object, where it has one. */
  readonly owner?: OwnerReference;
  readonly customRuns: Resources;
  as(serviceAccount: string): KubeClient;
}

export function clusterAccess(client: KubeClient, namespace: string, owner?: OwnerReference): ClusterAccess {
  const clients = new Map<string, KubeClient>();
  return {
    namespace,
    owner,
    customRuns: client.resources({ apiVersion: 'tekton.dev/v1beta1', plural: 'customruns' }, namespace),
    as(serviceAccount) {
      const known = clients.get(serviceAccount) ?? actAsServiceAccount(client, namespace, serviceAccount);
      clients.set(serviceAccount, known);
      return known;
    },
  };
}

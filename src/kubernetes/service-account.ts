import type { KubeClient } from './client.ts';
import { bearer, cachedLogin } from './config.ts';
import { segment } from './objects.ts';

/** The shortest life that Kubernetes allows. */
const TOKEN_SECONDS = 600;

/** A client with a ServiceAccount's rights and no others. Its short-lived tokens are asked for when needed, and stay in memory. */
export function actAsServiceAccount(client: KubeClient, namespace: string, name: string): KubeClient {
  return client.as(
    cachedLogin(async () => {
      const { status } = await client.request<{ status: { token: string } }>({
        method: 'POST',
        path: `/api/v1/namespaces/${segment(namespace)}/serviceaccounts/${segment(name)}/token`,
        body: {
          apiVersion: 'authentication.k8s.io/v1',
          kind: 'TokenRequest',
          spec: { expirationSeconds: TOKEN_SECONDS },
        },
      });
      return { headers: bearer(status.token), expiresAt: Date.now() + TOKEN_SECONDS * 800 };
    }),
  );
}

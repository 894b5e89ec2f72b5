import { hash } from 'node:crypto';
import { isForbidden, type KubeClient, type KubeObject } from '../../kubernetes/index.ts';
import { definitionNameOf, KINDS, needsConversion } from '../../release/kinds.ts';
import { installationName, WEBHOOK_PATHS, WEBHOOK_SERVICE } from '../../release/names.ts';

interface ClientConfig {
  readonly caBundle?: string;
  readonly service?: { readonly name: string; readonly namespace: string; readonly path?: string };
}

type Configuration = KubeObject & { readonly webhooks?: readonly { name: string; clientConfig: ClientConfig }[] };
type Definition = KubeObject & { readonly spec: { conversion?: { webhook?: { clientConfig?: ClientConfig } } } };

const DEFINITIONS = { apiVersion: 'apiextensions.k8s.io/v1', plural: 'customresourcedefinitions' };

/** In PEM. */
export interface Pair {
  readonly cert: string;
  readonly key: string;
}

/** A caller that knows it has read the webhooks' configuration, as the API server has. It changes along with the key. */
export const privatePathOf = ({ key }: Pair) => `/validate/${hash('sha256', key).slice(0, 40)}`;

/** Puts the certificates into each `caBundle` that leads to this installation's Service, and into no other. */
export async function publishTrust(
  client: KubeClient,
  namespace: string,
  pairs: readonly Pair[],
  signal: AbortSignal,
): Promise<void> {
  const caBundle = btoa(
    pairs
      .map(({ cert }) => cert)
      .sort()
      .join(''),
  );
  const isStale = (config: ClientConfig | undefined, path = config?.service?.path) =>
    config?.service?.name === WEBHOOK_SERVICE &&
    config.service.namespace === namespace &&
    (config.caBundle !== caBundle || config.service.path !== path);

  const name = installationName(namespace);
  for (const [plural, path] of [
    ['validatingwebhookconfigurations', pairs.map(privatePathOf).sort()[0]],
    ['mutatingwebhookconfigurations', WEBHOOK_PATHS.setDefaults],
  ] as const) {
    const configurations = client.resources<Configuration>({ apiVersion: 'admissionregistration.k8s.io/v1', plural });
    const stale =
      (await configurations.find(name, { signal }))?.webhooks?.filter(({ clientConfig }) =>
        isStale(clientConfig, path),
      ) ?? [];
    const webhooks = stale.map((webhook) => ({ name: webhook.name, clientConfig: { caBundle, service: { path } } }));
    if (stale.length > 0) await configurations.patch(name, { webhooks }, { type: 'strategic', signal });
  }
  const definitions = client.resources<Definition>(DEFINITIONS);
  for (const definition of KINDS.filter(needsConversion).map(definitionNameOf)) {
    // An installation that leaves the definitions alone has no right to them.
    const found = await definitions
      .find(definition, { signal })
      .catch((error: unknown) => (isForbidden(error) ? undefined : Promise.reject(error)));
    if (!isStale(found?.spec.conversion?.webhook?.clientConfig)) continue;
    await definitions.patch(
      definition,
      { spec: { conversion: { webhook: { clientConfig: { caBundle } } } } },
      { signal },
    );
  }
}

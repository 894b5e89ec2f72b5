import { isForbidden, type KubeClient, type KubeObject } from '../../kubernetes/index.ts';
import { definitionNameOf, KINDS, needsConversion } from '../../release/kinds.ts';
import { installationName, WEBHOOK_SERVICE } from '../../release/names.ts';

interface ClientConfig {
  readonly caBundle?: string;
  readonly service?: { readonly name: string; readonly namespace: string };
}

type Configuration = KubeObject & { readonly webhooks?: readonly { name: string; clientConfig: ClientConfig }[] };
type Definition = KubeObject & { readonly spec: { conversion?: { webhook?: { clientConfig?: ClientConfig } } } };

const CONFIGURATIONS = ['validatingwebhookconfigurations', 'mutatingwebhookconfigurations'];
const DEFINITIONS = { apiVersion: 'apiextensions.k8s.io/v1', plural: 'customresourcedefinitions' };

/** Puts the certificates into each `caBundle` that leads to this installation's Service, and into no other. */
export async function publishTrust(
  client: KubeClient,
  namespace: string,
  certificates: readonly string[],
  signal: AbortSignal,
): Promise<void> {
  const caBundle = btoa(certificates.toSorted().join(''));
  const isStale = (config: ClientConfig | undefined) =>
    config?.service?.name === WEBHOOK_SERVICE && config.service.namespace === namespace && config.caBundle !== caBundle;

  const name = installationName(namespace);
  for (const plural of CONFIGURATIONS) {
    const configurations = client.resources<Configuration>({ apiVersion: 'admissionregistration.k8s.io/v1', plural });
    const stale =
      (await configurations.find(name, { signal }))?.webhooks?.filter(({ clientConfig }) => isStale(clientConfig)) ??
      [];
    const webhooks = stale.map((webhook) => ({ name: webhook.name, clientConfig: { caBundle } }));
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

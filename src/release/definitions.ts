import { definitionNameOf, KINDS, needsConversion, type Kind } from './kinds.ts';
import { metadata, WEBHOOK_PATHS, webhookAt } from './names.ts';

/** The API server prunes nothing, so that the checker can name a misspelt field and no field is ever dropped. */
const ANYTHING = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
/** Atomic, or the API server would record the owner of every field in a large status. */
const RESOURCE = { ...ANYTHING, properties: { status: { ...ANYTHING, 'x-kubernetes-map-type': 'atomic' } } };
const SEGMENT = { type: 'object', properties: { data: { type: 'string' } } };

/** The CustomResourceDefinitions. With no namespace for a webhook, old versions are stored with their fields as written. */
export function customResourceDefinitions(systemNamespace?: string, kinds = KINDS): object[] {
  return kinds.map((kind) => ({
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: metadata(definitionNameOf(kind)),
    spec: {
      group: kind.group,
      scope: kind.clusterWide ? 'Cluster' : 'Namespaced',
      names: {
        kind: kind.kind,
        plural: kind.plural,
        singular: kind.kind.toLowerCase(),
        shortNames: kind.shortNames,
        categories: kind.group === 'tekton.dev' ? ['tekton', 'tekton-pipelines'] : undefined,
      },
      versions: kind.versions.map((name, index) => ({
        name,
        served: true,
        storage: index === 0,
        schema: { openAPIV3Schema: kind.role === 'internal' ? SEGMENT : RESOURCE },
        subresources: kind.hasStatusSubresource ? { status: {} } : undefined,
        additionalPrinterColumns: kind.columns,
      })),
      conversion: conversionOf(kind, systemNamespace),
    },
  }));
}

function conversionOf(kind: Kind, systemNamespace: string | undefined) {
  if (kind.versions.length === 1) return undefined;
  // The null removes what is left of Tekton's own webhook when these are applied over its definitions.
  if (systemNamespace === undefined || !needsConversion(kind)) return { strategy: 'None', webhook: null };
  const clientConfig = webhookAt(WEBHOOK_PATHS.convert, systemNamespace);
  return { strategy: 'Webhook', webhook: { conversionReviewVersions: ['v1'], clientConfig } };
}

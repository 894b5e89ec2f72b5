import { isAlreadyThere, type KubeClient } from '../../src/kubernetes/index.ts';
import { customResourceDefinitions } from '../../src/release/definitions.ts';
import { vi } from 'vitest';

/** Makes the kinds that are missing, with no webhook, and leaves those of an installation as they are. */
export async function ensureDefinitions(client: KubeClient): Promise<void> {
  const definitions = client.resources({ apiVersion: 'apiextensions.k8s.io/v1', plural: 'customresourcedefinitions' });
  const present = new Set((await definitions.list({ metadataOnly: true })).map(({ metadata }) => metadata.name));
  for (const definition of customResourceDefinitions().filter(({ metadata }) => !present.has(metadata.name))) {
    await definitions.create(definition).catch((error) => (isAlreadyThere(error) ? undefined : Promise.reject(error)));
    const { group, versions, names } = definition.spec;
    await vi.waitFor(() => client.typeOf(`${group}/${versions[0].name}`, names.kind), 30_000);
  }
}

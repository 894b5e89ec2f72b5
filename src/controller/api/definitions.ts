import type { KubeObject } from '../../kubernetes/index.ts';
import type { JsonObject } from '../../manifests/index.ts';
import type { Definition, DefinitionBackend } from '../../server/backend.ts';
import { pageOfDefinitions } from '../../server/definitions.ts';
import { objectAt, textAt, withMetadata } from '../../server/json.ts';
import type { DefinitionKind } from '../../server/kinds.ts';
import { manifestOf } from '../../server/manifest.ts';
import { notFound, Refusal, refuseErrors } from '../../server/refusal.ts';
import type { Caller } from './caller.ts';
import { lint } from './lint.ts';
import { refuse } from './refusals.ts';
import { createAs, forInstance } from './submission.ts';

export function definitionsFor(caller: Caller): DefinitionBackend {
  const checked = async (kind: DefinitionKind, namespace: string, resource: JsonObject) => {
    refuseErrors(await lint(caller, namespace, manifestOf(resource)));
    return kind === 'CronWorkflow' ? forInstance(resource, caller.settings.instanceId) : resource;
  };
  return {
    async list(kind, filter, page) {
      const places = await caller.placesOf(kind, filter.namespace);
      if (places.length === 0)
        throw new Refusal(
          'forbidden',
          `"${caller.identity.subject}" may list no ${kind} in any namespace that has runs`,
        );
      const lists = await Promise.all(places.map((place) => caller.objects(kind, place).list())).catch(refuse);
      const all = lists.flat().map((object) => definitionOf(kind, object));
      return pageOfDefinitions(all, filter, page);
    },
    get: async (kind, namespace, name) =>
      definitionOf(kind, await caller.objects(kind, namespace).get(name).catch(refuse)),
    create: async (kind, namespace, resource) =>
      definitionOf(kind, await createAs(caller, kind, namespace, await checked(kind, namespace, resource))),
    async update(kind, namespace, name, resource) {
      const objects = caller.objects(kind, namespace);
      const wanted = await checked(kind, namespace, resource);
      // Kubernetes replaces a custom resource only by its version.
      const resourceVersion =
        textAt(objectAt(resource, 'metadata'), 'resourceVersion') ||
        (await objects.get(name).catch(refuse)).metadata.resourceVersion;
      return definitionOf(kind, await objects.replace(name, withMetadata(wanted, { resourceVersion })).catch(refuse));
    },
    async delete(kind, namespace, name) {
      if (!(await caller.objects(kind, namespace).delete(name).catch(refuse))) throw notFound(kind, name);
    },
  };
}

function definitionOf(kind: DefinitionKind, object: KubeObject): Definition {
  const { namespace = '', name } = object.metadata;
  return { kind, namespace, name, resource: jsonOf(object) };
}

/** As kubectl shows it. */
export function jsonOf(object: KubeObject): JsonObject {
  return withMetadata(object as unknown as JsonObject, { managedFields: undefined });
}

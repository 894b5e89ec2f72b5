import type { KubeObject } from '../../kubernetes/index.ts';
import type { JsonObject } from '../../manifests/index.ts';
import type { Definition, DefinitionBackend } from '../../server/backend.ts';
import { objectAt, textAt, withMetadata } from '../../server/json.ts';
import type { DefinitionKind } from '../../server/kinds.ts';
import { manifestOf } from '../../server/manifest.ts';
import { notFound, Refusal, refuseErrors } from '../../server/refusal.ts';
import { matches } from '../../server/selectors.ts';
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
    async list(kind, { namespace, labels = [] }, { limit = Infinity, after = '' } = {}) {
      const places = await caller.placesOf(kind, namespace);
      if (places.length === 0)
        throw new Refusal(
          'forbidden',
          `"${caller.identity.subject}" may list no ${kind} in any namespace that has runs`,
        );
      const lists = await Promise.all(places.map((place) => caller.objects(kind, place).list())).catch(refuse);
      const left = lists
        .flat()
        .filter(({ metadata }) => matches(labels, metadata.labels ?? {}))
        .map((object) => definitionOf(kind, object))
        .filter((definition) => placeOf(definition) > after)
        .sort((a, b) => (placeOf(a) < placeOf(b) ? -1 : 1));
      const last = left.length > limit ? left[limit - 1] : undefined;
      return { items: left.slice(0, limit), next: last && placeOf(last) };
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

/** The comma sorts before all that a name can hold. */
function placeOf({ namespace, name }: Definition): string {
  return `${namespace},${name}`;
}

import { formatTime } from '../../dialect/index.ts';
import { nameFor } from '../../engine/claims.ts';
import { toJson, type JsonObject, type Resource } from '../../manifests/index.ts';
import type { DefinitionKey, Store, StoredDefinition } from '../../store/index.ts';
import type { Definition, DefinitionBackend, DefinitionFilter, Page, PageRequest } from '../backend.ts';
import { pageOfDefinitions } from '../definitions.ts';
import { objectAt, textAt, withMetadata } from '../json.ts';
import { isDefinitionKind, isNamespaced, type DefinitionKind } from '../kinds.ts';
import { manifestOf } from '../manifest.ts';
import { alreadyExists, notFound, Refusal, refuseErrors } from '../refusal.ts';
import type { Intake } from './intake.ts';

export class LocalDefinitions implements DefinitionBackend {
  /** Hears of each that is made, changed or deleted. */
  onChange: (definition: Definition, isDeleted: boolean) => Promise<void> | void = () => undefined;
  readonly #table: Store['definitions'];
  readonly #intake: Intake;

  constructor(store: Store, intake: Intake) {
    this.#table = store.definitions;
    this.#intake = intake;
  }

  /** Stores those among the operator's files, which have been checked together, over any of the same name. */
  adopt(resources: readonly Resource[]): void {
    for (const { kind, name, namespace = 'default', node } of resources) {
      if (name && isDefinitionKind(kind.value)) this.#put(keyOf(kind.value, namespace, name.value), toJson(node));
    }
  }

  async list(kind: DefinitionKind, filter: DefinitionFilter, page?: PageRequest): Promise<Page<Definition>> {
    const stored = this.#table.ofKind(kind, isNamespaced(kind) ? filter.namespace : '');
    const all = stored.map((each) => definitionOf(kind, each));
    return pageOfDefinitions(all, filter, page);
  }

  async get(kind: DefinitionKind, namespace: string, name: string): Promise<Definition> {
    return definitionOf(kind, this.#stored(kind, namespace, name));
  }

  async create(kind: DefinitionKind, namespace: string, resource: JsonObject): Promise<Definition> {
    const metadata = objectAt(resource, 'metadata');
    const [exact, prefix] = [textAt(metadata, 'name'), textAt(metadata, 'generateName')];
    if (exact === '' && prefix === '') throw new Refusal('invalid', `a ${kind} needs metadata.name`);
    const key = keyOf(kind, namespace, exact || nameFor({ name: { prefix } }));
    await this.#check(key, resource);
    if (this.#table.get(key)) throw alreadyExists(kind, key.name);
    return this.#save(kind, key, resource);
  }

  async update(kind: DefinitionKind, namespace: string, name: string, resource: JsonObject): Promise<Definition> {
    const key = keyOf(kind, namespace, name);
    await this.#check(key, resource);
    const seen = textAt(objectAt(resource, 'metadata'), 'resourceVersion');
    if (seen !== String(this.#stored(kind, namespace, name).version) && seen !== '')
      throw new Refusal('conflict', `${kind} "${name}" has been modified since you read it; get it again`);
    return this.#save(kind, key, resource);
  }

  async delete(kind: DefinitionKind, namespace: string, name: string): Promise<void> {
    const stored = this.#stored(kind, namespace, name);
    this.#table.remove(stored);
    await this.onChange(definitionOf(kind, stored), true);
  }

  async #check(key: DefinitionKey, resource: JsonObject): Promise<void> {
    refuseErrors(await this.#intake.lint(key.namespace, manifestOf(asStored(key, resource))));
  }

  async #save(kind: DefinitionKind, key: DefinitionKey, resource: JsonObject): Promise<Definition> {
    this.#put(key, resource);
    const definition = definitionOf(kind, this.#stored(kind, key.namespace, key.name));
    await this.onChange(definition, false);
    return definition;
  }

  #put(key: DefinitionKey, resource: JsonObject): void {
    this.#table.put(key, JSON.stringify(asStored(key, resource)));
  }

  #stored(kind: DefinitionKind, namespace: string, name: string): StoredDefinition {
    const stored = this.#table.get(keyOf(kind, namespace, name));
    if (!stored) throw notFound(kind, name);
    return stored;
  }
}

function keyOf(kind: DefinitionKind, namespace: string, name: string): DefinitionKey {
  return { kind, namespace: isNamespaced(kind) ? namespace : '', name };
}

/** Without what the server adds. */
function asStored({ name, namespace }: DefinitionKey, resource: JsonObject): JsonObject {
  const { generateName, labels, annotations } = objectAt(resource, 'metadata');
  return {
    ...resource,
    metadata: { name, generateName, namespace: namespace || undefined, labels, annotations },
    status: undefined,
  };
}

function definitionOf(kind: DefinitionKind, stored: StoredDefinition): Definition {
  const { name, namespace, uid, version, createdAt } = stored;
  const written = JSON.parse(stored.resource) as JsonObject;
  // What the server notes in annotations is kept beside the status, where an update doesn't lose it.
  const { status, annotations } = JSON.parse(stored.status ?? '{}') as Record<string, JsonObject | undefined>;
  const noted = annotations && {
    annotations: { ...objectAt(objectAt(written, 'metadata'), 'annotations'), ...annotations },
  };
  const added = {
    uid,
    resourceVersion: String(version),
    generation: version,
    creationTimestamp: formatTime(createdAt),
  };
  return { kind, namespace, name, resource: withMetadata({ ...written, status }, { ...added, ...noted }) };
}

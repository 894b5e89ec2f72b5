import { hash } from 'node:crypto';
import {
  isAlreadyThere,
  isForbidden,
  type KubeClient,
  type KubeObject,
  type OwnerReference,
  type ResourceType,
} from '../../kubernetes/index.ts';
import { isObject, textAt, type Json, type JsonObject } from '../../manifests/index.ts';
import { pause } from '../../system/index.ts';
import { ResourceFault } from './fault.ts';
import type { Flags } from './flags.ts';
import { memberOf } from './values.ts';

/** What a `resource` template asks for, with its tags filled in. */
export interface Order extends Flags {
  readonly action: string;
  readonly documents: readonly Json[];
  readonly mergeStrategy: string;
  readonly namespace: string;
  readonly owner?: OwnerReference;
  /** The same each time that this very step is taken up, and for no other. */
  readonly mark: string;
}

/** Plain data, since it is journalled. */
export interface Address extends ResourceType {
  readonly namespace?: string;
  readonly name: string;
}

interface Target extends Omit<Address, 'name'> {
  readonly name?: string;
  readonly document?: JsonObject;
}

type Acted = { readonly address: Address; readonly object: KubeObject };

const MARK = 'windlass.dev/created-by';
const VALIDATIONS = new Map([
  ['false', 'Ignore'],
  ['ignore', 'Ignore'],
  ['warn', 'Warn'],
]);
const CASCADES = new Map([
  ['orphan', 'Orphan'],
  ['false', 'Orphan'],
  ['foreground', 'Foreground'],
] as const);

/** Does what kubectl would, and gives the objects that are left. */
export async function act(client: KubeClient, order: Order, signal: AbortSignal): Promise<Acted[]> {
  const acted: Acted[] = [];
  for (const target of await targetsOf(client, order, signal)) {
    const { apiVersion, plural } = target;
    for (const object of await actOn(client, target, order, signal)) {
      const { namespace, name } = object.metadata;
      acted.push({ address: { apiVersion, plural, namespace, name }, object });
    }
  }
  return acted;
}

async function targetsOf(client: KubeClient, order: Order, signal: AbortSignal): Promise<Target[]> {
  const { action, options, documents } = order;
  const usual = options['all-namespaces'] === 'true' ? undefined : (options.namespace ?? order.namespace);
  if (order.targets.length > 0) {
    if (!['get', 'delete', 'patch'].includes(action) || (action !== 'patch' && documents.length > 0)) {
      throw new ResourceFault(`"${action}" takes its objects from the manifest, so "flags" can't name any`);
    }
    return Promise.all(
      order.targets.map(async ({ type: written, name }) => {
        const type = await client.typeNamed(written, signal);
        return { ...type, name, namespace: type.namespaced ? usual : undefined };
      }),
    );
  }
  const all = documents.flatMap((document) =>
    textAt(document, 'kind') === 'List' ? (memberOf(document, 'items') ?? []) : [document],
  );
  if (all.length === 0) throw new ResourceFault('neither the manifest nor "flags" names an object');
  return Promise.all(
    all.map(async (document: Json) => {
      const [apiVersion, kind] = [textAt(document, 'apiVersion'), textAt(document, 'kind')];
      if (!isObject(document) || !apiVersion || !kind)
        throw new ResourceFault('the manifest needs "apiVersion" and "kind"');
      const type = await client.typeOf(apiVersion, kind, signal);
      const own = textAt(document, 'metadata', 'namespace');
      if (own && options.namespace && own !== options.namespace) {
        throw new ResourceFault(`the manifest says namespace "${own}", but "flags" says "${options.namespace}"`);
      }
      const namespace = type.namespaced ? (own ?? usual ?? order.namespace) : undefined;
      return { ...type, namespace, name: textAt(document, 'metadata', 'name'), document };
    }),
  );
}

async function actOn(client: KubeClient, target: Target, order: Order, signal: AbortSignal): Promise<KubeObject[]> {
  const { action, options } = order;
  const { name, document } = target;
  if (name === undefined && !document) return actOnSelection(client, target, order, signal);
  const objects = client.resources(target, target.namespace);
  const reading = { signal, subresource: options.subresource };
  const writing = { ...reading, query: queryOf(order) };
  const body = owned(document ?? {}, order.owner);
  if (action === 'create') return [await create(objects, body, order.mark, writing)];
  if (name === undefined) throw new ResourceFault(`"${action}" needs the object's name`);
  switch (action) {
    case 'get': {
      const found = await objects[options['ignore-not-found'] === 'true' ? 'find' : 'get'](name, reading);
      return found ? [found] : [];
    }
    case 'delete':
      await remove(client, { ...target, name }, order, signal);
      return [];
    case 'apply':
      return [await objects.apply(name, body, writing)];
    case 'replace': {
      if (options.force === 'true') {
        await remove(client, { ...target, name }, order, signal);
        return [await create(objects, body, order.mark, writing)];
      }
      const resourceVersion =
        textAt(body, 'metadata', 'resourceVersion') ?? (await objects.get(name, { signal })).metadata.resourceVersion;
      return [await objects.replace(name, withMetadata(body, { resourceVersion }), writing)];
    }
    default: {
      const type = (['json', 'merge'] as const).find((known) => known === order.mergeStrategy) ?? 'strategic';
      return [await objects.patch(name, document ? body : order.documents[0], { ...writing, type })];
    }
  }
}

async function actOnSelection(client: KubeClient, target: Target, order: Order, signal: AbortSignal) {
  const { action, options } = order;
  const selection = { labelSelector: options.selector, fieldSelector: options['field-selector'], signal };
  const isChosen = selection.labelSelector || selection.fieldSelector || options.all === 'true';
  if (action === 'patch' || (action === 'delete' && !isChosen)) {
    throw new ResourceFault(`"${action}" needs the object's name${action === 'delete' ? ', a selector or --all' : ''}`);
  }
  const found = await client.resources(target, target.namespace).list(selection);
  if (action === 'get') return found;
  for (const { metadata } of found)
    await remove(client, { ...target, name: metadata.name, namespace: metadata.namespace }, order, signal);
  return [];
}

function queryOf({ options }: Order) {
  return {
    dryRun: (options['dry-run'] ?? 'none') === 'none' ? undefined : 'All',
    fieldValidation: VALIDATIONS.get(options.validate ?? '') ?? 'Strict',
    fieldManager: options['field-manager'] ?? 'windlass',
  };
}

function withMetadata(document: JsonObject, added: JsonObject): JsonObject {
  return { ...document, metadata: { ...(isObject(document.metadata) && document.metadata), ...added } };
}

function owned(document: JsonObject, owner: OwnerReference | undefined): JsonObject {
  const others = memberOf(document.metadata, 'ownerReferences') ?? [];
  return owner ? withMetadata(document, { ownerReferences: [others, { ...owner }].flat() }) : document;
}

/** An engine that was killed may have made the object already. So a generated name is ours to choose, and the object bears our mark. */
async function create(
  objects: ReturnType<KubeClient['resources']>,
  document: JsonObject,
  mark: string,
  writing: { readonly signal: AbortSignal },
) {
  const prefix = textAt(document, 'metadata', 'generateName')?.slice(0, 55);
  const name =
    textAt(document, 'metadata', 'name') ??
    (prefix && prefix + hash('sha256', mark + JSON.stringify(document)).slice(0, 8));
  if (!name) return objects.create(document, writing);
  const annotations = memberOf(document.metadata, 'annotations');
  try {
    return await objects.create(
      withMetadata(document, { name, annotations: { ...(isObject(annotations) && annotations), [MARK]: mark } }),
      writing,
    );
  } catch (error) {
    const there = isAlreadyThere(error)
      ? await objects.get(name, { signal: writing.signal }).catch(() => undefined)
      : undefined;
    if (there?.metadata.annotations?.[MARK] !== mark) throw error;
    return there;
  }
}

async function remove(client: KubeClient, address: Address, order: Order, signal: AbortSignal): Promise<void> {
  const { options } = order;
  const objects = client.resources(address, address.namespace);
  if (queryOf(order).dryRun) return;
  const gracePeriodSeconds = gracePeriodOf(options);
  const propagationPolicy = [...CASCADES].find(([word]) => word === options.cascade)?.[1];
  const wasThere = await objects.delete(address.name, { signal, gracePeriodSeconds, propagationPolicy });
  if (!wasThere || options.wait === 'false') return;
  for (let waitMs = 50; ; waitMs = Math.min(waitMs * 2, 2000)) {
    // An account may be allowed to delete what it may not read.
    const left = await objects
      .find(address.name, { signal })
      .catch((error: unknown) => (isForbidden(error) ? undefined : Promise.reject(error)));
    if (!left?.metadata.deletionTimestamp) return;
    await pause(waitMs, signal);
  }
}

/** As in kubectl, only `--force` takes an object away with no grace at all. */
function gracePeriodOf(options: Order['options']): number | undefined {
  const asked = Number(options['grace-period'] ?? -1);
  if (options.force === 'true' && asked <= 0) return 0;
  if (options.now === 'true' || asked === 0) return 1;
  return asked > 0 ? asked : undefined;
}

import { isNotFound } from './errors.ts';
import { rootOf, segment, type KubeObject, type ResourceType, type Selection } from './objects.ts';
import type { ApiRequest, Requester } from './transport.ts';
import { watchEvents, type WatchEvent } from './watch.ts';

interface Options extends Pick<ApiRequest, 'signal' | 'patienceMs' | 'query'> {
  /** Such as `status`. */
  readonly subresource?: string;
}

interface DeleteOptions extends Options {
  readonly gracePeriodSeconds?: number;
  /** `Background` unless set, as with kubectl. */
  readonly propagationPolicy?: 'Background' | 'Foreground' | 'Orphan';
  /** Only if it is still this very object; otherwise a conflict. */
  readonly uid?: string;
}

const PATCH_TYPES = {
  merge: 'application/merge-patch+json',
  strategic: 'application/strategic-merge-patch+json',
  json: 'application/json-patch+json',
};

interface PatchOptions extends Options {
  readonly type?: keyof typeof PATCH_TYPES;
  /** Whether it may be sent again after a lost answer. By default a JSON patch isn't, since it may add to a list. */
  readonly repeatable?: boolean;
}

/** Objects of one type. A write that is sent again after a lost answer may meet its own effect, as `AlreadyExists` or `Conflict`. */
export interface Resources<T extends KubeObject = KubeObject> {
  get(name: string, options?: Options): Promise<T>;
  /** As `get`, but gives nothing for what isn't there. */
  find(name: string, options?: Options): Promise<T | undefined>;
  list(options?: Selection & Options): Promise<T[]>;
  /** One consistent list, a page at a time. */
  pages(options?: Selection & Options): AsyncIterable<{ readonly items: T[]; readonly resourceVersion: string }>;
  /** Changes after a version, until the server or the connection ends the watch. `inform` goes on from there. */
  watch(options: Selection & Options & { readonly resourceVersion: string }): AsyncIterable<WatchEvent<T>>;
  create(object: object, options?: Options): Promise<T>;
  replace(name: string, object: object, options?: Options): Promise<T>;
  /** A JSON merge patch, unless `type` says otherwise. */
  patch(name: string, patch: unknown, options?: PatchOptions): Promise<T>;
  /** Server-side apply, which takes fields over from other managers unless `force` is false. */
  apply(name: string, object: object, options?: Options & { fieldManager?: string; force?: boolean }): Promise<T>;
  /** Whether there was such an object. */
  delete(name: string, options?: DeleteOptions): Promise<boolean>;
  deleteAll(options: Selection & DeleteOptions): Promise<void>;
}

const PAGE_SIZE = 250;
const metadataAs = (kind: string) => `application/json;as=${kind};g=meta.k8s.io;v=v1, application/json`;

export function resourcesOf<T extends KubeObject>(
  api: Requester,
  type: ResourceType,
  namespace?: string,
): Resources<T> {
  const collection = `${rootOf(type.apiVersion)}${namespace === undefined ? '' : `/namespaces/${segment(namespace)}`}/${segment(type.plural)}`;
  const at = (name: string | undefined, options: Options & Selection = {}, query: ApiRequest['query'] = {}) => ({
    path: [
      collection,
      ...[name, options.subresource].flatMap((part) => (part === undefined ? [] : segment(part))),
    ].join('/'),
    query: { labelSelector: options.labelSelector, fieldSelector: options.fieldSelector, ...query, ...options.query },
    signal: options.signal,
    patienceMs: options.patienceMs,
  });
  const remove = async (name: string | undefined, options: DeleteOptions = {}) => {
    const { gracePeriodSeconds, propagationPolicy = 'Background', uid } = options;
    const body = { gracePeriodSeconds, propagationPolicy, preconditions: uid === undefined ? undefined : { uid } };
    await api.request({ ...at(name, options), method: 'DELETE', body });
    return true;
  };

  async function* pages(options: Selection & Options = {}) {
    const accept = options.metadataOnly ? metadataAs('PartialObjectMetadataList') : undefined;
    let next: string | undefined;
    do {
      const page = await api.request<List<T>>({
        ...at(undefined, options, { limit: PAGE_SIZE, continue: next }),
        accept,
      });
      // The items of built-in types come without these two.
      const [apiVersion, kind] = [page.apiVersion, page.kind.replace(/List$/, '')];
      const items = (page.items ?? []).map((item) => (item.kind ? item : { ...item, apiVersion, kind }));
      yield { items, resourceVersion: page.metadata.resourceVersion };
      next = page.metadata.continue;
    } while (next);
  }

  return {
    get: async (name, options) => api.request(at(name, options)),
    find: async (name, options) => api.request<T>(at(name, options)).catch(unlessMissing(undefined)),
    pages,
    async list(options) {
      const all: T[] = [];
      for await (const { items } of pages(options)) all.push(...items);
      return all;
    },
    watch: (options) =>
      watchEvents(api, {
        ...at(undefined, options, { resourceVersion: options.resourceVersion }),
        accept: options.metadataOnly ? metadataAs('PartialObjectMetadata') : undefined,
      }),
    async create(body: { readonly metadata?: { readonly name?: string } }, options) {
      return api.request({ ...at(undefined, options), method: 'POST', body, once: !body.metadata?.name });
    },
    replace: async (name, body, options) => api.request({ ...at(name, options), method: 'PUT', body }),
    async patch(name, body, options = {}) {
      const { type: kind = 'merge', repeatable = kind !== 'json' } = options;
      const request = { method: 'PATCH', body, contentType: PATCH_TYPES[kind], once: !repeatable } as const;
      return api.request({ ...at(name, options), ...request });
    },
    async apply(name, body, options = {}) {
      const { fieldManager = 'windlass', force = true } = options;
      const request = { method: 'PATCH', body, contentType: 'application/apply-patch+yaml' } as const;
      return api.request({ ...at(name, options, { fieldManager, force }), ...request });
    },
    delete: (name, options) => remove(name, options).catch(unlessMissing(false)),
    async deleteAll(options) {
      await remove(undefined, options);
    },
  };
}

interface List<T> {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: { readonly resourceVersion: string; readonly continue?: string };
  readonly items: T[] | null;
}

function unlessMissing<T>(answer: T): (error: unknown) => T {
  return (error) => {
    if (isNotFound(error)) return answer;
    throw error;
  };
}

import { ApiError, isNotFound } from './errors.ts';
import { rootOf, type ResourceType } from './objects.ts';
import type { Requester } from './transport.ts';

export interface DiscoveredType extends ResourceType {
  readonly kind: string;
  readonly namespaced: boolean;
}

/** Both throw an `ApiError` of 404 for a type that the cluster doesn't have. */
export interface Discovery {
  typeOf(apiVersion: string, kind: string, signal?: AbortSignal): Promise<DiscoveredType>;
  /** As kubectl reads `pods`, `po`, `Pod` or `workflows.argoproj.io`. */
  typeNamed(name: string, signal?: AbortSignal): Promise<DiscoveredType>;
}

interface Listed {
  readonly name: string;
  readonly singularName?: string;
  readonly shortNames?: readonly string[];
  readonly kind: string;
  readonly namespaced: boolean;
}

/** A longer one would be the path of some object, and derived clients discover with their parent's rights. */
const API_VERSION = /^(?:[a-z\d][a-z\d.-]*\/)?[a-z\d][a-z\d-]*$/;

export function openDiscovery(api: Requester): Discovery {
  const known = new Map<string, readonly Listed[]>();

  /** Asks again on a miss, since the type may have been defined since. */
  async function search(apiVersion: string, matches: (type: Listed) => boolean, signal?: AbortSignal) {
    if (API_VERSION.test(apiVersion) && !known.get(apiVersion)?.some(matches)) {
      const answer = await api.request<{ resources: Listed[] }>({ path: rootOf(apiVersion), signal }).catch((error) => {
        if (isNotFound(error)) return { resources: [] };
        throw error;
      });
      const types = answer.resources.filter(({ name }) => !name.includes('/'));
      if (types.length > 0) known.set(apiVersion, types);
      else known.delete(apiVersion);
    }
    const found = known.get(apiVersion)?.find(matches);
    return found && { apiVersion, plural: found.name, kind: found.kind, namespaced: found.namespaced };
  }

  return {
    async typeOf(apiVersion, kind, signal) {
      const found = await search(apiVersion, (type) => type.kind === kind, signal);
      if (!found) throw new ApiError(404, 'NotFound', `the cluster has no kind "${kind}" in ${apiVersion}`);
      return found;
    },
    async typeNamed(written, signal) {
      const [name = '', ...rest] = written.toLowerCase().split('.');
      const matches = (type: Listed) =>
        [type.name, type.singularName, type.kind.toLowerCase(), ...(type.shortNames ?? [])].includes(name);
      for await (const apiVersion of candidates(api, rest.join('.'), signal)) {
        const found = await search(apiVersion, matches, signal);
        if (found) return found;
      }
      throw new ApiError(404, 'NotFound', `the cluster has no resource type "${written}"`);
    },
  };
}

/** The API versions that `GROUP` or `VERSION.GROUP` can mean, or all of them, the preferred ones first. */
async function* candidates(api: Requester, suffix: string, signal?: AbortSignal): AsyncIterable<string> {
  if (['', 'v1', 'v1.'].includes(suffix)) yield 'v1';
  type Group = { name: string; versions: { groupVersion: string; version: string }[] };
  const { groups } = await api.request<{ groups: Group[] }>({ path: '/apis', signal });
  for (const { name, versions } of groups) {
    for (const { groupVersion, version } of versions) {
      if (['', name, `${version}.${name}`].includes(suffix)) yield groupVersion;
    }
  }
}

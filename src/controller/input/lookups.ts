// Checks and interpreters ask for objects without waiting. What isn't at hand is noted and fetched, and they ask again.
import {
  CONFIG_MAPS,
  isForbidden,
  SECRETS,
  SERVICE_ACCOUNTS,
  type KubeClient,
  type KubeObject,
  type ResourceType,
} from '../../kubernetes/index.ts';
import { isObjectName, Library, Report, type JsonObject, type Resource } from '../../manifests/index.ts';
import { KINDS, storedTypeOf } from '../../release/index.ts';
import { errorMessage } from '../../system/index.ts';
import { inputOf, resourceOf } from './objects.ts';
import type { Pins } from './pins.ts';

/** All that a run can refer to. */
const TYPES = new Map<string, ResourceType & { readonly clusterWide?: boolean }>([
  ...KINDS.filter(({ role }) => role === 'definition').map(
    (kind) => [kind.kind, { ...storedTypeOf(kind), clusterWide: kind.clusterWide }] as const,
  ),
  ['ConfigMap', CONFIG_MAPS],
  ['Secret', SECRETS],
  ['ServiceAccount', SERVICE_ACCOUNTS],
]);

/** The installation's stands in where a namespace has none. The Secrets that it names are still the run's own. */
const REPOSITORIES = 'artifact-repositories';
const MAX_OBJECTS = 2000;
/** In place of a namespace: the installation's own ConfigMap, and a Secret of the run's that is read with its values. */
const [SYSTEM, VALUES] = ['(system)', '(values)'];

export interface Rights {
  readonly namespace: string;
  readonly systemNamespace: string;
  readonly controller: KubeClient;
  /** The run's ServiceAccount. */
  readonly account: KubeClient;
}

/** Ends a round of checking, or halts a run, until what it asked for has been fetched. */
export class NotAtHand extends Error {}

/** The objects that one run refers to. */
export class Lookups {
  /** The keys that were asked for in vain. */
  readonly wanted = new Set<string>();
  /** What the run's ServiceAccount was refused. */
  readonly refusals: string[] = [];
  /** Set once the run is under way, when there are no more rounds. */
  onLateMiss: ((error: NotAtHand) => void) | undefined;
  readonly #rights: Rights;
  readonly #known = new Map<string, Resource | undefined>();
  readonly #unpinned: [string, JsonObject | null][] = [];

  constructor(rights: Rights, pinned: Pins['objects']) {
    this.#rights = rights;
    for (const [key, object] of pinned) this.#known.set(key, object ? resourceOf(object, new Report()) : undefined);
  }

  /** The run's own namespace and cluster-scoped definitions, whatever namespace is asked for. Secrets have no values. */
  forDialect(run: Resource): Library {
    const { namespace } = this.#rights;
    const own = [...this.#known].flatMap(([key, found]) =>
      ['', namespace].includes(key.split('/')[1] ?? '') ? (found ?? []) : [],
    );
    return new AskingLibrary([run, ...own], (kind, name) => {
      const found = this.#find(kind, TYPES.get(kind)?.clusterWide ? '' : namespace, name);
      if (found !== null || !this.onLateMiss) return found ?? undefined;
      const error = new NotAtHand(`${kind} "${name}" is needed`);
      this.onLateMiss(error);
      throw error;
    });
  }

  /** Also the installation's settings and, as far as the run's ServiceAccount may read them, its Secrets and others' Tasks. */
  forResolvers(): Library {
    const own = this.#rights.namespace;
    return new AskingLibrary([], (kind, name, namespace) => {
      if (kind === 'Secret' && namespace !== undefined && namespace !== own) {
        this.refusals.push(`Secret "${name}" is in namespace "${namespace}", and a run reads only its own`);
        return undefined;
      }
      const place = kind === 'ConfigMap' ? SYSTEM : kind === 'Secret' ? VALUES : (namespace ?? own);
      const found =
        place === SYSTEM || place === VALUES || isObjectName(place) ? this.#find(kind, place, name) : undefined;
      if (found === null) throw new NotAtHand();
      return found;
    });
  }

  /** Saves a round, or a replay, for what is likely to be asked for. */
  expect(kind: string, name: string): void {
    this.#find(kind, this.#rights.namespace, name);
  }

  async fetchWanted(report: Report, signal: AbortSignal): Promise<void> {
    const keys = [...this.wanted].filter((key) => !this.#known.has(key));
    this.wanted.clear();
    for (let batch = keys.splice(0, 16); batch.length > 0; batch = keys.splice(0, 16)) {
      await Promise.all(
        batch.map(async (key) => {
          const object = await this.#fetch(key, signal);
          this.#known.set(key, object && resourceOf(object, report));
          if (!key.includes(VALUES)) this.#unpinned.push([key, object ?? null]);
        }),
      );
    }
  }

  /** What has been fetched since this was last called. Secrets' values are forgotten. */
  takePins(): Pins['objects'] {
    for (const key of this.#known.keys()) if (key.includes(VALUES)) this.#known.delete(key);
    return this.#unpinned.splice(0);
  }

  /** Null if that isn't known yet. */
  #find(kind: string, place: string, name: string): Resource | undefined | null {
    const key = `${kind}/${place}/${name}`;
    if (this.#known.has(key) || !TYPES.has(kind) || !isObjectName(name)) return this.#known.get(key);
    if (this.#known.size + this.wanted.size >= MAX_OBJECTS) {
      this.refusals[0] = `a run may refer to ${MAX_OBJECTS} objects at most`;
      return undefined;
    }
    this.wanted.add(key);
    return null;
  }

  async #fetch(key: string, signal: AbortSignal): Promise<JsonObject | undefined> {
    const { namespace: own, systemNamespace, controller, account } = this.#rights;
    const [kind = '', place = '', name = ''] = key.split('/');
    const type = TYPES.get(kind);
    const namespace = place === SYSTEM ? systemNamespace : place === VALUES ? own : place || undefined;
    const client = ['', own, SYSTEM].includes(place) ? controller : account;
    try {
      const findIn = (where: string | undefined) => type && client.resources(type, where).find(name, { signal });
      const object =
        (await findIn(namespace)) ??
        (key === `ConfigMap/${own}/${REPOSITORIES}` ? await findIn(systemNamespace) : undefined);
      return object && inputOf(kind === 'Secret' && place !== VALUES ? withoutValues(object) : object);
    } catch (error) {
      // A controller that is confined to some namespaces may have no right to what lies outside them.
      if (!isForbidden(error) || place === own) throw error;
      this.refusals.push(errorMessage(error));
      return undefined;
    }
  }
}

class AskingLibrary extends Library {
  readonly #ask: (kind: string, name: string, namespace: string | undefined) => Resource | undefined;

  constructor(
    resources: readonly Resource[],
    ask: (kind: string, name: string, namespace?: string) => Resource | undefined,
  ) {
    super(resources);
    this.#ask = ask;
  }

  override find(...[{ kind, name, namespace }, asker]: Parameters<Library['find']>): Resource | undefined {
    return this.#ask(kind, name, namespace ?? asker.namespace);
  }
}

function withoutValues(secret: KubeObject & { readonly data?: object }): KubeObject & { readonly data: object } {
  const { metadata, data = {} } = secret;
  const annotations = Object.entries(metadata.annotations ?? {}).filter(([name]) => name.startsWith('tekton.dev/'));
  return {
    ...secret,
    metadata: { ...metadata, annotations: Object.fromEntries(annotations) },
    data: Object.fromEntries(Object.keys(data).map((key) => [key, ''])),
  };
}

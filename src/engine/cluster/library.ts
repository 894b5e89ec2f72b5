import {
  ApiError,
  CONFIG_MAPS,
  isForbidden,
  SECRETS,
  SERVICE_ACCOUNTS,
  type KubeClient,
  type KubeObject,
  type ResourceType,
} from '../../kubernetes/index.ts';
import { Library, Report, type Resource } from '../../manifests/index.ts';
import { MachineError } from '../../system/index.ts';
import { readObject } from '../input/objects.ts';
import type { ClusterSettings } from '../options.ts';
import { clientFor } from './reach.ts';

/** What a run uses without naming it. */
const IMPLIED = ['default', 'artifact-repositories'];

/** The user's files and, behind them, objects of the cluster. Those are not among `resources`, so no run stores them. */
class ClusterLibrary extends Library {
  readonly #behind: (namespace: string | undefined) => Library | undefined;

  constructor(resources: readonly Resource[], behind: (namespace: string | undefined) => Library | undefined) {
    super(resources);
    this.#behind = behind;
  }

  override find(...[query, asker, report]: Parameters<Library['find']>): Resource | undefined {
    const behind = this.#behind(query.namespace ?? asker.namespace);
    return super.find(query, asker, report) ?? behind?.find(query, asker, report);
  }
}

/**
 * Checks and interpreters can't wait for the network. So the accounts, ConfigMaps and Secrets that they may ask for are
 * read first: those whose names stand somewhere in the files or in `values`.
 */
export async function libraryOn(
  settings: ClusterSettings,
  resources: readonly Resource[],
  values: Iterable<string>,
): Promise<Library> {
  const client = await clientFor(settings);
  try {
    const texts = [...new Set(resources.map(({ node }) => node.source.text)), ...values];
    const words = new Set([
      ...IMPLIED,
      ...texts.flatMap((text) => text.match(/[a-z\d](?:[a-z\d.-]{0,251}[a-z\d])?/g) ?? []),
    ]);
    const namespaceOf = (written: string | undefined) => settings.namespace ?? written ?? client.namespace;
    const runs = resources.filter(({ group }) => group !== '');
    const libraries = new Map<string, Library>();
    for (const namespace of new Set(runs.map((resource) => namespaceOf(resource.namespace)))) {
      libraries.set(namespace, new Library(await objectsNamed(words, client, namespace)));
    }
    return new ClusterLibrary(resources, (written) => libraries.get(namespaceOf(written)));
  } catch (cause) {
    throw cause instanceof ApiError
      ? new MachineError(`the cluster at ${client.server} says: ${cause.message}`, { cause })
      : cause;
  } finally {
    client.close();
  }
}

async function objectsNamed(words: ReadonlySet<string>, client: KubeClient, namespace: string): Promise<Resource[]> {
  const read = async (type: ResourceType, wanted: ReadonlySet<string>) => {
    const objects = client.resources<KubeObject & { secrets?: { name: string }[] }>(type, namespace);
    const names = (await objects.list({ metadataOnly: true })).map(({ metadata }) => metadata.name);
    const found = await Promise.all(names.filter((name) => wanted.has(name)).map((name) => objects.find(name)));
    return found.filter((object) => object !== undefined);
  };
  // What the user may not read is as good as missing.
  const permitted = (type: ResourceType, wanted: ReadonlySet<string>) =>
    read(type, wanted).catch((error: unknown) => (isForbidden(error) ? [] : Promise.reject(error)));
  const [accounts, maps] = await Promise.all([permitted(SERVICE_ACCOUNTS, words), permitted(CONFIG_MAPS, words)]);
  const logins = accounts.flatMap(({ secrets = [] }) => secrets.map(({ name }) => name));
  return [...accounts, ...maps, ...(await permitted(SECRETS, new Set([...words, ...logins])))].flatMap(asResource);
}

function asResource({ metadata: { name, annotations }, ...object }: KubeObject) {
  const written = { ...object, metadata: { name, annotations } };
  return readObject(`${object.kind}/${name} of the cluster`, written, new Report()) ?? [];
}

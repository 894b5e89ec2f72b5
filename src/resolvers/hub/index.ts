// The hub resolver: Artifact Hub, and Tekton Hub before it.
import { listAt, parseDocuments, Report, Source, textAt, toJson, valueAt } from '../../manifests/index.ts';
import type { Context } from '../context.ts';
import { ResolverFault } from '../fault.ts';
import { KINDS, type Params } from '../params.ts';
import type { Downloaded, Resolver } from '../resolver.ts';
import { checkWebUrl, getJson, originOfContent, segment } from '../web.ts';
import { parseConstraint } from './constraint.ts';

type HubType = keyof typeof HUBS;

interface Entry {
  readonly type: HubType;
  readonly kind: string;
  readonly catalog: string;
  readonly name: string;
  readonly version: string;
}

const ARTIFACT_HUB = 'https://artifacthub.io';
const HUBS = {
  artifact: {
    path: ({ kind, catalog, name }: Pick<Entry, 'kind' | 'catalog' | 'name'>) =>
      `api/v1/packages/tekton-${kind}/${segment(catalog)}/${segment(name)}`,
    releases: (json: unknown) =>
      listAt(json, 'available_versions').filter((each) => valueAt(each, 'prerelease') !== true),
    suffix: '',
    field: 'manifestRaw',
  },
  tekton: {
    path: ({ kind, catalog, name }: Pick<Entry, 'kind' | 'catalog' | 'name'>) =>
      `v1/resource/${segment(catalog)}/${kind}/${segment(name)}`,
    releases: (json: unknown) => listAt(json, 'data', 'versions'),
    suffix: '/yaml',
    field: 'yaml',
  },
};

export const hub: Resolver = {
  configMap: 'hubresolver-config',
  params: ['name', 'version', 'kind', 'catalog', 'type', 'url', 'cache'],
  address: (params, context) => addressOf(catalogOf(params, context), params.get('name'), params.get('version')),
  plan(params, context) {
    const { config } = context;
    const entry: Entry = {
      type: params.oneOf('type', ['artifact', 'tekton'], config('default-type') ?? 'artifact'),
      kind: params.oneOf('kind', KINDS, config('default-kind') ?? 'task'),
      catalog: params.require('catalog', catalogOf(params, context)),
      name: params.require('name'),
      version: params.require('version'),
    };
    const servers = serversOf(entry.type, params, context);
    return {
      identity: [entry.type, entry.kind, entry.catalog, entry.name, entry.version, ...servers],
      // Catalogs mend a version in place.
      immutable: false,
      async fetch(signal) {
        const faults: ResolverFault[] = [];
        for (const server of servers) {
          try {
            return await fetchFrom(server, entry, signal);
          } catch (error) {
            if (!(error instanceof ResolverFault)) throw error;
            faults.push(error);
          }
        }
        const unreachable = faults.some(({ details }) => details.unreachable);
        throw new ResolverFault(faults.map(({ message }) => message).join('; '), {
          ...faults[0]?.details,
          unreachable,
        });
      },
    };
  },
};

function addressOf(catalog = '', name = '', version = ''): string {
  return `hub:${catalog}/${name}@${version}`;
}

function catalogOf(params: Params, { config }: Context): string | undefined {
  const given = params.get('catalog');
  if (given !== undefined) return given;
  if ((params.get('type') ?? config('default-type')) === 'tekton')
    return config('default-tekton-hub-catalog') ?? 'Tekton';
  const kind = params.get('kind') ?? config('default-kind') ?? 'task';
  if (kind === 'stepaction') return undefined;
  return config(`default-artifact-hub-${kind}-catalog`) ?? `tekton-catalog-${kind}s`;
}

/** To be tried in order. */
function serversOf(type: HubType, params: Params, { config, settings }: Context): string[] {
  const checked = (url: string | undefined, from: string) =>
    url ? [checkWebUrl(url, from).replace(/(?<!\/)\/+$/, '')] : [];
  const given = checked(params.get('url'), 'url');
  if (given.length > 0) return given;
  const key = `${type}-hub-urls`;
  const [list] = parseDocuments(new Source(key, `${config(key) ?? ''}\n`), new Report());
  const listed = (list ? [toJson(list)].flat() : []).flatMap((url) => checked(textAt(url) ?? '?', key));
  if (listed.length > 0) return listed;
  const set = checked(type === 'tekton' ? settings.tektonHub : settings.artifactHub || ARTIFACT_HUB, `--${type}-hub`);
  if (set.length > 0) return set;
  const hint = 'pass --tekton-hub URL, or use the type "artifact"';
  throw new ResolverFault('Tekton Hub has no default address', { code: 'missing-config', param: 'type', hint });
}

async function fetchFrom(server: string, entry: Entry, signal: AbortSignal): Promise<Downloaded> {
  const { path, releases, suffix, field } = HUBS[entry.type];
  const base = `${server}/${path(entry)}`;
  const choose = parseConstraint(entry.version);
  const listed = choose
    ? releases(await getJson(base, [], signal)).flatMap((each) => textAt(each, 'version') ?? [])
    : [];
  const version = choose ? choose(listed) : entry.version;
  if (version === undefined) {
    const hint = listed.length > 0 ? `it has ${listed.slice(0, 20).join(', ')}` : undefined;
    throw new ResolverFault(`${new URL(server).host} has no version that fits "${entry.version}"`, {
      param: 'version',
      hint,
    });
  }
  const url = `${base}/${segment(version)}${suffix}`;
  const text = textAt(await getJson(url, [], signal), 'data', field);
  if (text === undefined) throw new ResolverFault(`the answer of ${new URL(server).host} holds no definition`);
  const bytes = Buffer.from(text);
  return { bytes, origin: originOfContent(url, bytes), address: addressOf(entry.catalog, entry.name, version) };
}

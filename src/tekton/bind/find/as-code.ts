// Pipelines-as-Code fetches the Tasks and the Pipeline that a run's annotations name, and writes them into the run.
import { posix } from 'node:path';
import { annotatedIn, isRepositoryPath } from '../../../dialect/as-code.ts';
import type { RemoteRequest } from '../../../dialect/index.ts';
import type { Resource, Span } from '../../../manifests/index.ts';
import type { Definition, Definitions, Kind, SpecOf } from '../../definitions.ts';
import type { Setup } from '../call.ts';
import { URL_WITH_LOGIN } from './remote.ts';

type Entry = ReturnType<typeof annotatedIn>[number];
type Offered = Pick<Definition<unknown>, 'resource' | 'origin'>;

interface Annotated<K extends Kind> {
  readonly found?: Definition<SpecOf<K>>;
  /** Something that may be it has not been fetched. */
  readonly isAwaited: boolean;
}

/** The runs whose annotations apply: the one that is starting or, for a check, any that may be meant. */
function asCodeRuns(asker: Resource, { definitions, run, options }: Setup): readonly Resource[] {
  const own = run?.resource ?? (asker.kind.value.endsWith('Run') ? asker : undefined);
  if (options.onCluster) return [];
  const all = definitions.asCodeRuns;
  return own && all.length > 0 ? all.filter((resource) => resource === own) : all;
}

/**
 * What the annotations name comes before a namesake in the folder, and a run's before its Pipeline's. Undefined where
 * Pipelines-as-Code has no say.
 */
export function lookUpAnnotated<K extends Kind>(
  kind: K,
  name: string,
  asker: Resource,
  setup: Setup,
): Annotated<K> | undefined {
  const runs = kind === 'Task' || kind === 'Pipeline' ? asCodeRuns(asker, setup) : [];
  if (runs.length === 0) return undefined;
  const { definitions, report } = setup;
  const ofPipeline = kind === 'Task' && asker.kind.value === 'Pipeline' ? annotatedIn(asker, kind, report) : [];
  const entries = [
    ...runs.flatMap((each) => annotatedIn(each, kind, report)),
    ...ofPipeline.map((entry) => ({ ...entry, address: besidePipeline(entry.address, asker) })),
  ];
  // Only its content says what an entry defines, but most are named after it, and the rest needn't be fetched.
  const isLikely = ({ address }: Entry) => Number(address.split(/[/:.]/).includes(name));
  let isAwaited = false;
  for (const entry of entries.sort((a, b) => isLikely(b) - isLikely(a))) {
    const offered = isRepositoryPath(entry.address)
      ? inRepository(entry, definitions)
      : fetched(entry, kind, asker, setup);
    if (!offered && isLikely(entry)) return { isAwaited: true };
    isAwaited ||= !offered;
    const match = offered?.find(({ resource }) => resource.name?.value === name && resource.kind.value === kind);
    const found = match && definitions.read(match.resource, kind);
    if (found) return { found: asWrittenIn({ ...found, origin: match.origin }, setup), isAwaited };
  }
  return { isAwaited };
}

/** A Task is written into the pipeline that runs it, whose params it then sees. */
export function asWrittenIn<Spec>(definition: Definition<Spec>, { run }: Setup): Definition<Spec> {
  return run && definition.resource.kind.value === 'Task' ? { ...definition, inline: true } : definition;
}

/** The file was read with the folder. */
function inRepository({ address }: Entry, { resources }: Definitions): Offered[] {
  const path = `/${posix.normalize(address)}`;
  return resources.filter(({ node }) => `/${node.source.name}`.endsWith(path)).map((resource) => ({ resource }));
}

function fetched(
  { address, span }: Entry,
  kind: Kind,
  asker: Resource,
  { options, report, run }: Setup,
): Offered[] | undefined {
  const request = { ...requestFor(address, kind), unknown: [], kind, asker: run?.resource ?? asker, needed: !!run };
  const answer = options.remotes?.find(request);
  for (const remark of answer?.remarks ?? []) report.add({ ...remark, span: concealingLogin(address, span) });
  return answer?.found && [answer.found];
}

function concealingLogin(address: string, span: Span): Span {
  if (URL_WITH_LOGIN.test(address)) span.source.conceal(span.start, span.end);
  return span;
}

/** All that a Pipeline from a URL names is relative to that URL. */
function besidePipeline(address: string, { node: { source } }: Resource): string {
  const isFetched = /^https?:\/\//i.test(source.name) && URL.canParse(address, source.name);
  return isFetched && !address.includes('://') ? new URL(`./${address}`, source.name).href : address;
}

function requestFor(address: string, kind: Kind): Pick<RemoteRequest, 'resolver' | 'params'> {
  if (/^https?:\/\//i.test(address)) return { resolver: 'http', params: new Map([['url', rawUrl(address)]]) };
  const [, catalog = 'default', name = '', version = '>= 0'] = /^(?:(.*):\/\/)?([^:]*)(?::(.*))?$/s.exec(address) ?? [];
  const params = new Map(Object.entries({ kind: kind.toLowerCase(), name, version }));
  if (catalog === 'tektonhub') params.set('type', 'tekton');
  // Only the cluster's settings say where a catalog of its own is, so that needs a stand-in.
  return { resolver: ['default', 'artifacthub', 'tektonhub'].includes(catalog) ? 'hub' : `catalog ${catalog}`, params };
}

/** Pipelines-as-Code takes the address of a file's page on GitHub or GitLab, too. */
function rawUrl(address: string): string {
  return address
    .replace(/^https:\/\/github\.com\/([^/]+\/[^/]+)\/blob\//, 'https://raw.githubusercontent.com/$1/')
    .replace('/-/blob/', '/-/raw/');
}

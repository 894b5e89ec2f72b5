import { Unsupported } from '../../dialect/index.ts';
import {
  didYouMean,
  entriesAt,
  parseDocuments,
  placeOf,
  Source,
  Text,
  type Library,
  type Report,
  type Resource,
} from '../../manifests/index.ts';
import type { LocationSpec } from '../schema/artifact.ts';
import { repositorySchema, type RepositorySpec } from '../schema/repository.ts';
import type { Workflow } from './workflow.ts';

const DEFAULT_CONFIG_MAP = 'artifact-repositories';
const DEFAULT_KEY = 'workflows.argoproj.io/default-artifact-repository';

/** Where the artifacts go that name no server of their own. */
export interface Repository {
  readonly ref: { readonly configMap: string; readonly key: string; readonly namespace?: string };
  /** A location with no key. */
  readonly server: LocationSpec;
  /** The folder of a pod's artifacts. */
  readonly keyFormat?: Text;
  /** What precedes the usual folder, if there is no `keyFormat`. */
  readonly keyPrefix?: Text;
  readonly archiveLogs?: boolean;
}

/** The repository that a ConfigMap gives the workflow. With none, it has this machine's. */
export function findRepository({ shelf, document, spec }: Workflow, report: Report): Repository | undefined {
  const { artifactRepositoryRef: ref } = spec;
  const name = ref?.configMap?.value ?? DEFAULT_CONFIG_MAP;
  const configMap = shelf.library.find({ group: '', kind: 'ConfigMap', name }, document.resource, report);
  const key = ref?.key ?? configMap?.annotations.get(DEFAULT_KEY);
  const span = (key ?? ref?.configMap)?.span;
  if (!span) return undefined;
  if (!configMap) {
    const message = `ConfigMap "${name}" wasn't supplied, so artifacts are kept on this machine`;
    report.warning('missing-config', span, message, 'add its YAML to the files that you pass');
    return undefined;
  }
  const entries = entriesOf(configMap);
  const entry = key && entries.get(key.value);
  if (!key || !entry) {
    const message = `ConfigMap "${name}" has no ${key ? `repository "${key.value}"` : `annotation "${DEFAULT_KEY}"`}`;
    const hint = key ? didYouMean(key.value, entries.keys()) : 'name a "key" here';
    // Argo passes over a default that isn't there.
    report[ref ? 'error' : 'warning']('missing-config', span, message, hint);
    return undefined;
  }
  const [node] = parseDocuments(sourceOf(entry), report);
  const decoded = node && repositorySchema(node, report, `repository "${key.value}"`);
  return decoded && { ...partsOf(decoded), ref: { configMap: name, key: key.value, namespace: configMap.namespace } };
}

/** The text of whatever may be a repository, since its tags may hold expressions. */
export function repositoryTexts(library: Library): Text[] {
  return library.resources
    .filter(({ group, kind }) => group === '' && kind.value === 'ConfigMap')
    .flatMap((configMap) => [...entriesOf(configMap).values()])
    .filter(({ value }) => /s3|oss|gcs|azure|artifactory/.test(value));
}

function entriesOf({ node }: Resource): ReadonlyMap<string, Text> {
  return new Map(
    entriesAt(node, 'data').flatMap(([key, value]) =>
      value.kind === 'string' ? [[key, new Text(value.text, value)]] : [],
    ),
  );
}

/** The lines of a literal block stay where they are in their file, so that messages point there. */
function sourceOf({ value, span }: Text): Source {
  const { source, start, end } = span;
  if (source.text.charAt(start) !== '|') return new Source(`the text at ${placeOf(span)}`, `${value}\n`);
  const body = source.text.slice(source.text.indexOf('\n', start) + 1, end);
  return new Source(source.name, `${'\n'.repeat(source.positionOf(start).line)}${body}\n`);
}

function partsOf({ artifactory, archiveLogs, ...others }: RepositorySpec): Omit<Repository, 'ref'> {
  const store = artifactory ?? others.s3 ?? others.oss ?? others.gcs ?? others.azure;
  const keys: { keyFormat?: Text; keyPrefix?: Text; blobNameFormat?: Text } =
    store instanceof Unsupported ? {} : { ...store };
  return {
    server: { ...others, artifactory: artifactory && { ...artifactory, url: artifactory.repoURL } },
    keyFormat: keys.keyFormat ?? keys.blobNameFormat,
    keyPrefix: keys.keyPrefix,
    archiveLogs,
  };
}

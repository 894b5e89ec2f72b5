import { isAsCode } from '../dialect/as-code.ts';
import { excusing, type Origin } from '../dialect/index.ts';
import { decodeSpec, didYouMean, type Library, type Report, type Resource, type s } from '../manifests/index.ts';
import { SCHEMAS } from './schema/kinds.ts';
import { modernise } from './versions/modernise.ts';
import { withoutBraces } from './versions/old-variables.ts';

export const GROUP = 'tekton.dev';

export type Kind = keyof typeof SCHEMAS;
export type SpecOf<K extends Kind> = s.Infer<(typeof SCHEMAS)[K]>;

const VERSIONS = ['v1', 'v1beta1', 'v1alpha1'];
/** Kinds of the same group that say nothing of how a pipeline runs here. */
const OTHER_KINDS = ['Run', 'CustomRun', 'VerificationPolicy', 'EventListener', 'TriggerBinding', 'TriggerTemplate'];
const READ_AS_CODE = ['PipelineRun', 'Pipeline', 'Task'];
const RESOURCE_NAME = /^[a-z\d](?:[a-z\d.-]{0,61}[a-z\d])?$/;

/** A spec, and the resource in which it is written. */
export interface Definition<Spec> {
  readonly spec: Spec;
  readonly resource: Resource;
  /** It stands inside another spec, whose params and workspaces it sees. */
  readonly inline?: boolean;
  /** Where a resolver found it. */
  readonly origin?: Origin;
}

/** The library's Tekton resources, each decoded once into the one model. */
export class Definitions {
  readonly library: Library;
  /** In the order given. */
  readonly resources: readonly Resource[];
  /** Any of them may name a resolver or a bundle. */
  readonly hasResolvers: boolean;
  /** The PipelineRuns that wait for Pipelines-as-Code. */
  readonly asCodeRuns: readonly Resource[];
  /** References that lead to one resource, whatever they say: an export's, to what it ran. */
  readonly pinned = new Map<object, Resource>();
  readonly #specs = new Map<Resource, unknown>();

  constructor(library: Library, report: Report) {
    this.library = library;
    this.resources = library.resources.filter(({ group }) => group === GROUP);
    const sources = new Set(this.resources.map(({ node }) => node.source));
    this.hasResolvers = [...sources].some(({ text }) => /\b(?:resolver|bundle)\b/i.test(text));
    this.asCodeRuns = this.resources.filter((resource) => resource.kind.value === 'PipelineRun' && isAsCode(resource));
    for (const resource of this.resources) {
      const isLenient = this.asCodeRuns.length > 0 && READ_AS_CODE.includes(resource.kind.value);
      this.#specs.set(resource, (isLenient ? decodeAsCode : decode)(resource, report));
    }
  }

  /** Takes in a remote definition, which no name leads to. */
  admit(resource: Resource, report: Report): void {
    this.#specs.set(resource, decode(resource, report));
  }

  /** The library's and the remote ones. */
  all(): Resource[] {
    return [...this.#specs.keys()];
  }

  specOf(resource: Resource): unknown {
    return this.#specs.get(resource);
  }

  /** Undefined for a resource of another kind, or one too faulty to read. */
  read<K extends Kind>(resource: Resource, kind: K): Definition<SpecOf<K>> | undefined {
    const spec = resource.kind.value === kind ? (this.#specs.get(resource) as SpecOf<K> | undefined) : undefined;
    return spec && { spec, resource };
  }

  readTask(resource: Resource): Definition<SpecOf<'Task'>> | undefined {
    return this.read(resource, 'Task') ?? this.read(resource, 'ClusterTask');
  }
}

/** Pipelines-as-Code drops an unknown field before Tekton could refuse it, so working files do hold them. */
function decodeAsCode(resource: Resource, report: Report): unknown {
  return excusing('unknown-field', 'which Pipelines-as-Code drops', report, (strict) => decode(resource, strict));
}

function decode(resource: Resource, report: Report): unknown {
  const { kind, version, apiVersion, name, generateName } = resource;
  if (!Object.hasOwn(SCHEMAS, kind.value)) {
    const hint = didYouMean(kind.value, Object.keys(SCHEMAS));
    if (!OTHER_KINDS.includes(kind.value))
      report.error('unknown-kind', kind.span, `Tekton has no "${kind.value}"`, hint);
    return undefined;
  }
  if (!VERSIONS.includes(version)) {
    report.error(
      'unknown-version',
      apiVersion.span,
      `Tekton has no version "${version}"`,
      didYouMean(version, VERSIONS),
    );
  }
  if (!name && !generateName) {
    report.error('missing-field', kind.span, `a ${kind.value} needs "name" or "generateName" in its "metadata"`);
  } else if (name && !RESOURCE_NAME.test(name.value)) {
    const rule = 'use up to 63 lower-case letters, digits, "-" and ".", with a letter or digit at each end';
    report.error('invalid-name', name.span, `"${name.value}" is not a valid name`, rule);
  }
  return decodeSpec<unknown>(modernise(withoutBraces(resource), report), SCHEMAS[kind.value as Kind], report);
}

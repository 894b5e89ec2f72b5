// The arguments of a step that runs alone: those of the command line, else the recorded ones, else the written ones.
import { mappingAt } from '../../dialect/explain/exported.ts';
import { ifKnown } from '../../dialect/index.ts';
import { entriesAt, itemsAt, nodeAt, ORIGIN, Report, scalarAt, Text, type Node } from '../../manifests/index.ts';
import { recorded } from '../model/journal.ts';
import type { BoundNode, BoundRun } from '../recall/bound-run.ts';
import { shown, UNKNOWN } from '../references/bindings.ts';
import { isLate } from '../references/lookup.ts';
import { mentionsIn } from '../references/mentions.ts';
import { soleReference, tagsOf } from '../references/tags.ts';
import { inputDefinition } from '../run/values/inputs.ts';
import { artifactSchema, type ArtifactSpec } from '../schema/artifact.ts';
import { Literal } from '../schema/texts.ts';
import { named, type Parameter } from '../schema/values.ts';

const STORES = ['s3', 'gcs', 'oss', 'azure', 'http', 'git', 'artifactory', 'raw'];

export function replayedArguments(
  bound: BoundNode,
  boundRun: BoundRun,
  options: ReadonlyMap<string, Text>,
  evidence: Node | undefined,
  report: Report,
) {
  const { parameters = [], artifacts = [] } = bound.callee?.template.inputs ?? {};
  const refuse = (
    { name }: Parameter | ArtifactSpec,
    written: Parameter | ArtifactSpec | undefined,
    what: string,
    value: string,
  ) => {
    const message = `${what} "${name.value}" was never recorded, and --only runs no other step`;
    report.error('unrecorded-input', (written?.name ?? name).span, message, `pass -p ${name.value}=${value}`);
    return [];
  };
  return {
    parameters: parameters.flatMap((input): Parameter[] => {
      const { name } = input;
      const written = named(bound.supply.values?.parameters, name.value);
      const value = parameterValue(input, written, bound, boundRun, options);
      return value ? [{ [ORIGIN]: input[ORIGIN], name, value }] : refuse(input, written, 'the input', 'VALUE');
    }),
    artifacts: artifacts.flatMap((input): ArtifactSpec[] => {
      const { name } = input;
      const written = named((bound.supply.values ?? boundRun.workflow.spec.arguments)?.artifacts, name.value);
      const data = options.get(name.value);
      if (data)
        return [
          { [ORIGIN]: input[ORIGIN], name, raw: { [ORIGIN]: input[ORIGIN], data: new Literal(data.value, data.span) } },
        ];
      const found = recordedArtifact(name.value, boundRun, evidence) ?? writtenArtifact(written, bound, boundRun);
      if (found) return [{ ...found, name }];
      return !written || input.optional ? [] : refuse(input, written, 'where to find the artifact', '"$(cat FILE)"');
    }),
  };
}

function parameterValue(
  input: Parameter,
  written: Parameter | undefined,
  { node, supply, bindings }: BoundNode,
  { workflow, config }: BoundRun,
  options: ReadonlyMap<string, Text>,
): Text | undefined {
  const name = input.name.value;
  const reads = mentionsIn(written ?? input);
  const changed = reads.flatMap(([root, family, other = '']) =>
    root === 'workflow' && family === 'parameters' && options.has(other) ? other : [],
  );
  // A name that the workflow has too reaches the step the usual way, if there is one.
  const own = changed.includes(name) ? undefined : options.get(name);
  if (own) return own;
  const before = changed.length > 0 ? undefined : recorded(node, 'inputs')?.find((each) => each.name === name)?.value;
  const content = before ?? ifKnown(() => inputDefinition(input, supply, bindings, config)?.compute());
  if (content === undefined) return undefined;
  const value = shown(content);
  const { span } = written?.value ?? input.default ?? named(workflow.parameters, name)?.value ?? input.name;
  // A run that has no name yet can still fill it in later.
  if (value.includes(UNKNOWN)) return reads.every(([root]) => root === 'workflow') ? written?.value : undefined;
  const text = new Text(value, span);
  const tags = tagsOf(text);
  // Argo records an input before the pod's own variables are filled in.
  const waits = tags.length > 0 && tags.every((tag) => tag.kind === 'reference' && isLate({}, tag.name));
  return waits ? text : new Literal(value, span);
}

/** A location that reads only the workflow means the same anywhere. A pointer to an outer input is followed. */
function writtenArtifact(
  written: ArtifactSpec | undefined,
  bound: BoundNode,
  boundRun: BoundRun,
): ArtifactSpec | undefined {
  if (!written) return undefined;
  if (!written.from && mentionsIn(written).every(([root]) => root === 'workflow')) return written;
  const [, outer] = /^inputs\.artifacts\.(.+)$/.exec((written.from && soleReference(written.from)?.name) ?? '') ?? [];
  const { owner } = bound;
  if (outer === undefined || !owner || written.subPath) return undefined;
  const given = named((owner.supply.values ?? boundRun.workflow.spec.arguments)?.artifacts, outer);
  return writtenArtifact(given, owner, boundRun);
}

/** A node records only the key of an artifact in the repository, which the workflow's status describes. */
function recordedArtifact(name: string, { workflow }: BoundRun, evidence: Node | undefined) {
  const artifact = itemsAt(evidence, 'inputs', 'artifacts').find((each) => scalarAt(each, 'name') === name);
  const store = STORES.find((each) => nodeAt(artifact, each));
  if (!artifact || !store) return undefined;
  const status = nodeAt(workflow.document.resource.node, 'status');
  const repository = entriesAt(status, 'artifactRepositoryRef', 'artifactRepository', store);
  const own = entriesAt(artifact, store);
  const isBare = own.every(([field]) => field === 'key' || field === 'blob');
  if (isBare && repository.length === 0) return undefined;
  const where = isBare ? repository.filter(([field]) => !/Format$|^keyPrefix$/.test(field)) : [];
  const kept = entriesAt(artifact).filter(([field]) => field === 'name' || field === 'archive');
  return artifactSchema(
    mappingAt(artifact, [...kept, [store, mappingAt(artifact, [...where, ...own])]]),
    new Report(),
    '',
  );
}

import type { Scope } from '../../../kernel/index.ts';
import { DiagnosticError, type Span } from '../../../manifests/index.ts';
import type { ConfigSource } from '../../../pod/index.ts';
import type { Artifact } from '../../model/journal.ts';
import { NOTHING, over, type Bindings, type Named } from '../../references/bindings.ts';
import { receivedBy } from '../../references/lookup.ts';
import { definitionOf, pointsAtAbsent, type Definition } from '../../references/parameters.ts';
import type { Template } from '../../schema/template.ts';
import { named, type Parameter, type Values } from '../../schema/values.ts';
import type { Run } from '../context.ts';
import { archiveOf, resolveArtifact } from '../storage/artifacts.ts';
import { Definitions } from './definitions.ts';

const LONGEST_NOTED_RAW = 16_384;

/** What a caller hands a template. With no `values`, that is the workflow's own arguments. */
export interface Supply {
  readonly values: Partial<Values> | undefined;
  readonly bindings: Bindings;
  /** Where the call is written. */
  readonly span: Span;
}

/** Adds the template's input parameters to `own`, in front of any that an inline template sees around it. */
export async function bindParameters(
  scope: Scope,
  run: Run,
  template: Template,
  supply: Supply,
  own: Bindings,
): Promise<Bindings> {
  const parameters = new Definitions(scope, 'inputs');
  const inputs = { parameters: over(parameters, own.inputs?.parameters), artifacts: own.inputs?.artifacts ?? NOTHING };
  const bindings = { ...own, inputs };
  for (const input of template.inputs?.parameters ?? []) {
    const definition = inputDefinition(input, supply, bindings, run.config);
    if (!definition) throw notSupplied('parameter', input.name.value, supply);
    parameters.define(input.name.value, definition);
  }
  await parameters.journal();
  return bindings;
}

/** What the caller supplies, or else what the input says of itself. `own` is what the template sees. */
export function inputDefinition(input: Parameter, supply: Supply, own: Bindings, config: ConfigSource) {
  const fallback = definitionOf(input, own, config);
  return supplied(input, supply, config, fallback !== undefined) ?? fallback;
}

function supplied(
  { name }: Parameter,
  { values, bindings }: Supply,
  config: ConfigSource,
  hasFallback: boolean,
): Definition | undefined {
  if (!values) {
    const value = bindings.workflow?.parameters.get(name.value);
    return value === undefined ? undefined : { text: name, compute: () => value };
  }
  const argument = named(values.parameters, name.value);
  if (!argument || (hasFallback && pointsAtAbsent(argument.value, bindings))) return undefined;
  return definitionOf(argument, bindings, config);
}

/** For each attempt, since a location may name the pod. An optional one that is missing is null. */
export function bindArtifacts(scope: Scope, run: Run, template: Template, supply: Supply, own: Bindings): Bindings {
  const declared = template.inputs?.artifacts;
  if (!declared?.length) return own;
  const offered = (supply.values ?? run.workflow.spec.arguments)?.artifacts;
  const keeper = { run, template, bindings: own };
  const artifacts = new Map<string, Artifact | null>();
  for (const input of declared) {
    const name = input.name.value;
    const argument = named(offered, name);
    const optional = input.optional === true || argument?.optional === true;
    const given = argument && resolveArtifact(argument, receivedBy(supply.bindings, own), optional, keeper);
    const artifact = given ?? resolveArtifact(input, own, optional, keeper);
    if (!artifact && !optional) throw notSupplied('artifact', name, supply);
    artifacts.set(name, artifact ? { ...artifact, archive: artifact.archive ?? archiveOf(input), optional } : null);
  }
  scope.note('inputArtifacts', [...artifacts.values()].filter(isWorthNoting));
  const all: Named<Artifact | null> = over(artifacts, own.inputs?.artifacts);
  return { ...own, inputs: { parameters: own.inputs?.parameters ?? NOTHING, artifacts: all } };
}

/** Raw data is its own location, so each node that notes it adds all of it to the journal. */
function isWorthNoting(artifact: Artifact | null): boolean {
  return artifact !== null && (artifact.location.kind !== 'raw' || artifact.location.data.length <= LONGEST_NOTED_RAW);
}

function notSupplied(noun: string, name: string, { span }: Supply): DiagnosticError {
  return new DiagnosticError('missing-argument', span, `the template needs the ${noun} "${name}"`);
}

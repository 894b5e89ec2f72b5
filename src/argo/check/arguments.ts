import { namesOf } from '../../dialect/index.ts';
import { didYouMean, spanOf, type Report, type Span, type Text } from '../../manifests/index.ts';
import { mentionsIn } from '../references/mentions.ts';
import { isPlain, soleReference } from '../references/tags.ts';
import { hasLocation, type ArtifactSpec } from '../schema/artifact.ts';
import type { Template } from '../schema/template.ts';
import { named, type Parameter, type Values } from '../schema/values.ts';
import { cycleIn } from './cycles.ts';

const ONLY_FOR_OUTPUTS = ['path', 'parameter', 'expression', 'jsonPath', 'jqFilter'] as const;

/** `mayBeEmpty` is for a workflow's own parameters, which whoever starts it can still supply. */
export function checkArguments(
  { parameters = [], artifacts = [] }: Partial<Values>,
  mayBeEmpty: boolean,
  report: Report,
): void {
  for (const parameter of parameters) {
    const { name, value, valueFrom } = parameter;
    if (!value && !valueFrom && !mayBeEmpty)
      report.error('missing-field', name.span, `the argument "${name.value}" needs "value"`);
    const wrong = ONLY_FOR_OUTPUTS.find((source) => valueFrom?.[source]);
    if (valueFrom && (wrong || !(valueFrom.configMapKeyRef ?? valueFrom.event ?? valueFrom.supplied))) {
      const message = 'the "valueFrom" of an argument takes only "configMapKeyRef", "supplied" and "default"';
      report.error('invalid-value', spanOf(valueFrom, wrong), message, 'to pass on an output, put its tag in "value"');
    }
    checkChoice(parameter, report);
  }
  for (const artifact of artifacts) {
    const { name, from, fromExpression } = artifact;
    if (!(from ?? fromExpression) && !hasLocation(artifact)) {
      report.error('missing-field', name.span, `the artifact "${name.value}" needs "from" or a location`);
    }
    checkPointer(artifact, report);
  }
}

function checkChoice(parameter: Parameter, report: Report): void {
  const { name, value, enum: choices } = parameter;
  if (choices?.length === 0)
    report.error('invalid-value', spanOf(parameter, 'enum'), '"enum" needs at least one value');
  if (!choices?.length || !value || !isPlain(value) || choices.includes(value.value)) return;
  report.error(
    'invalid-value',
    value.span,
    `"${name.value}" can't be "${value.value}"`,
    didYouMean(value.value, choices),
  );
}

export function checkPointer({ from }: ArtifactSpec, report: Report): void {
  const reference = from && soleReference(from);
  if (!from || (reference && (reference.nested || reference.name.includes('.artifacts.')))) return;
  const hint = 'write one tag, like "{{steps.NAME.outputs.artifacts.NAME}}", or use "fromExpression"';
  report.error('invalid-value', from.span, '"from" must name an artifact', hint);
}

/** Reports the inputs that a call leaves without a value. */
export function checkSupplied(
  template: Template,
  supplied: Partial<Values>,
  span: Span,
  wayOut: (name: string) => string,
  report: Report,
): void {
  const { parameters = [], artifacts = [] } = template.inputs ?? {};
  const callee = template.name ? `template "${template.name.value}"` : 'the inline template';
  const require = (noun: string, name: string, hint: string) =>
    report.error('missing-argument', span, `${callee} needs the ${noun} "${name}"`, hint);
  for (const { name, value, valueFrom, default: fallback } of parameters) {
    if (value ?? fallback ?? valueFrom?.configMapKeyRef ?? valueFrom?.default ?? named(supplied.parameters, name.value))
      continue;
    require('parameter', name.value, wayOut(name.value));
  }
  for (const artifact of artifacts) {
    if (artifact.optional || hasLocation(artifact) || named(supplied.artifacts, artifact.name.value)) continue;
    require('artifact', artifact.name.value, 'pass it under "arguments", or mark the input "optional: true"');
  }
}

/** Upstream drops an argument that the template doesn't take, which hides a slip when the input has a default. */
export function warnOfUnused({ inputs }: Template, supplied: Partial<Values>, report: Report): void {
  for (const kind of ['parameters', 'artifacts'] as const) {
    const taken = namesOf(inputs?.[kind]);
    for (const { name } of supplied[kind] ?? []) {
      if (taken.includes(name.value)) continue;
      const message = `the template has no input "${name.value}", so this argument is not used`;
      report.warning('unused-argument', name.span, message, didYouMean(name.value, taken));
    }
  }
}

/** `root` is `inputs` or `workflow`. */
export function checkNoCycle(parameters: readonly Parameter[], root: string, report: Report): void {
  const readBy = (text: Text | undefined) =>
    mentionsIn(text).flatMap(([first, second, name]) =>
      first === root && second === 'parameters' && name ? name : [],
    );
  const graph = new Map(
    parameters.map(({ name, value, default: fallback }) => [name.value, readBy(value ?? fallback)]),
  );
  const cycle = cycleIn(graph, parameters);
  if (cycle)
    report.error('reference-cycle', cycle.span, `these parameters are defined in terms of each other: ${cycle.path}`);
}

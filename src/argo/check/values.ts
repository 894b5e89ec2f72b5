// The rules for a template's inputs and outputs, which depend on the kind of its body.
import { posix } from 'node:path';
import { s, spanOf, type Report } from '../../manifests/index.ts';
import { bodyOf, OUTPUT_SOURCES, traitsOf } from '../model/bodies.ts';
import { hasLocation, type ArtifactSpec } from '../schema/artifact.ts';
import type { Template } from '../schema/template.ts';
import type { Parameter } from '../schema/values.ts';
import { checkNoCycle, checkPointer } from './arguments.ts';

export function checkValues(template: Template, isInline: boolean, report: Report): void {
  const { inputs, outputs } = template;
  if (!isInline) checkNoCycle(inputs?.parameters ?? [], 'inputs', report);
  for (const artifact of inputs?.artifacts ?? []) {
    checkPath(artifact, template, report);
    if (artifact.from)
      report.error(
        'invalid-value',
        spanOf(artifact, 'from'),
        'an input takes no "from"',
        'put it in the "arguments" of the call',
      );
  }
  for (const artifact of outputs?.artifacts ?? []) {
    checkPath(artifact, template, report);
    checkPointer(artifact, report);
    if (!traitsOf(template).isLeaf && !(artifact.from ?? artifact.fromExpression) && !hasLocation(artifact)) {
      report.warning('ignored-field', artifact.name.span, 'with no "from", this output is never made');
    }
  }
  for (const parameter of outputs?.parameters ?? []) checkOutput(parameter, template, report);
}

function checkPath(artifact: ArtifactSpec, template: Template, report: Report): void {
  const { name, path } = artifact;
  if (!traitsOf(template).isLeaf) {
    if (path)
      report.error(
        'invalid-value',
        spanOf(artifact, 'path'),
        `a ${bodyOf(template)} template has no files, so its artifacts take no "path"`,
      );
  } else if (!path) {
    report.error('missing-field', name.span, `the artifact "${name.value}" needs "path"`);
  } else {
    const [, base] = /^(.+?)\/\.\.(?:\/|$)/.exec(path.value) ?? [];
    if (base && !posix.normalize(path.value).startsWith(`${base}/`)) {
      report.error('invalid-value', path.span, 'the path of an artifact can\'t climb out with ".."');
    }
  }
}

function checkOutput(parameter: Parameter, template: Template, report: Report): void {
  const { name, value, valueFrom } = parameter;
  s.checkAtMostOne(parameter, ['value', 'valueFrom'], report);
  if (!valueFrom) {
    if (!value) report.error('missing-field', name.span, `the output "${name.value}" needs "valueFrom" or "value"`);
    return;
  }
  s.checkAtMostOne(valueFrom, OUTPUT_SOURCES, report);
  const allowed = traitsOf(template).outputSources ?? OUTPUT_SOURCES;
  if (allowed.some((source) => valueFrom[source])) return;
  const wanted = allowed.map((source) => `"${source}"`).join(' or ');
  report.error(
    'missing-field',
    spanOf(valueFrom),
    `in a ${bodyOf(template)} template, the "valueFrom" of an output needs ${wanted}`,
  );
}

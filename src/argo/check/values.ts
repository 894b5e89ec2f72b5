// The rules for a template's inputs and outputs, which depend on the kind of its body.
import { posix } from 'node:path';
import { s, spanOf, type Report } from '../../manifests/index.ts';
import { bodyOf, type BodyKind } from '../model/template.ts';
import { hasLocation, type ArtifactSpec } from '../schema/artifact.ts';
import type { Template } from '../schema/template.ts';
import type { Parameter } from '../schema/values.ts';
import { checkNoCycle, checkPointer } from './arguments.ts';

const SOURCES = ['path', 'parameter', 'expression', 'jsonPath', 'jqFilter', 'supplied'] as const;

const SOURCES_BY_BODY: Partial<Record<BodyKind, readonly (typeof SOURCES)[number][]>> = {
  container: ['path'],
  script: ['path'],
  containerSet: ['path'],
  resource: ['jsonPath', 'jqFilter'],
  steps: ['parameter', 'expression'],
  dag: ['parameter', 'expression'],
};

export function isLeaf(body: BodyKind | undefined): boolean {
  return body !== 'steps' && body !== 'dag' && body !== 'suspend';
}

export function checkValues(template: Template, isInline: boolean, report: Report): void {
  const { inputs, outputs } = template;
  const body = bodyOf(template);
  if (!isInline) checkNoCycle(inputs?.parameters ?? [], 'inputs', report);
  for (const artifact of inputs?.artifacts ?? []) {
    checkPath(artifact, body, report);
    if (artifact.from)
      report.error(
        'invalid-value',
        spanOf(artifact, 'from'),
        'an input takes no "from"',
        'put it in the "arguments" of the call',
      );
  }
  for (const artifact of outputs?.artifacts ?? []) {
    checkPath(artifact, body, report);
    checkPointer(artifact, report);
    if (!isLeaf(body) && !(artifact.from ?? artifact.fromExpression) && !hasLocation(artifact)) {
      report.warning('ignored-field', artifact.name.span, 'with no "from", this output is never made');
    }
  }
  for (const parameter of outputs?.parameters ?? []) checkOutput(parameter, body, report);
}

function checkPath(artifact: ArtifactSpec, body: BodyKind | undefined, report: Report): void {
  const { name, path } = artifact;
  if (!isLeaf(body)) {
    if (path)
      report.error(
        'invalid-value',
        spanOf(artifact, 'path'),
        `a ${body} template has no files, so its artifacts take no "path"`,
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

function checkOutput(parameter: Parameter, body: BodyKind | undefined, report: Report): void {
  const { name, value, valueFrom } = parameter;
  s.checkAtMostOne(parameter, ['value', 'valueFrom'], report);
  if (!valueFrom) {
    if (!value) report.error('missing-field', name.span, `the output "${name.value}" needs "valueFrom" or "value"`);
    return;
  }
  s.checkAtMostOne(valueFrom, SOURCES, report);
  const allowed = (body && SOURCES_BY_BODY[body]) ?? SOURCES;
  if (allowed.some((source) => valueFrom[source])) return;
  const wanted = allowed.map((source) => `"${source}"`).join(' or ');
  report.error(
    'missing-field',
    spanOf(valueFrom),
    `in a ${body} template, the "valueFrom" of an output needs ${wanted}`,
  );
}

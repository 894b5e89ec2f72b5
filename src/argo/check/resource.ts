import { parseDocuments, Report, s, Source, spanOf, type Text } from '../../manifests/index.ts';
import { mergeStrategy, resourceAction } from '../model/settings.ts';
import { isPlain, withStandIns } from '../references/tags.ts';
import { compileJq, compileJsonPath, parseConditions, parseFlags, ResourceFault } from '../resource/index.ts';
import type { Bodies, Template } from '../schema/template.ts';
import { named } from '../schema/values.ts';
import { checkSetting } from './references.ts';

export function checkResource(template: Template, resource: Bodies['resource'], report: Report): void {
  checkSetting(resource.action, resourceAction, report);
  if (!['get', 'delete'].includes(resource.action.value)) checkManifest(template, resource, report);
  if (report.target !== 'machine') checkOnCluster(template, resource, report);
}

function checkManifest({ inputs }: Template, resource: Bodies['resource'], report: Report): void {
  const { manifest, manifestFrom } = resource;
  s.checkAtMostOne(resource, ['manifest', 'manifestFrom'], report);
  if (!manifest && !manifestFrom)
    report.error('missing-field', spanOf(resource), 'a resource needs "manifest" or "manifestFrom"');
  const source = manifestFrom?.artifact.name;
  if (source && !named(inputs?.artifacts, source.value)) {
    report.error('unresolved-reference', source.span, `there is no input artifact "${source.value}"`);
  }
  if (!manifest) return;
  const blot = (length: number) => 'x'.repeat(length);
  const filled = withStandIns(manifest, blot).replace(/\{\{[^{}\n]*\}\}/g, (tag) => blot(tag.length));
  const inner = new Report();
  parseDocuments(new Source('', `${filled}\n`), inner);
  for (const { severity, code, span, message } of inner.diagnostics) {
    if (severity === 'error') report.error(code, manifest.spanOf(span.start, span.end), `in "manifest": ${message}`);
  }
}

/** What would stop a `resource` template on a cluster, as far as it holds no tags. */
function checkOnCluster({ outputs }: Template, resource: Bodies['resource'], report: Report): void {
  const check = (text: Text | undefined, read: (written: string) => unknown) => {
    try {
      if (text && isPlain(text)) read(text.value);
    } catch (error) {
      if (!(error instanceof ResourceFault) || !text) throw error;
      report.error('invalid-value', text.span, error.message);
    }
  };
  check(resource.successCondition, parseConditions);
  check(resource.failureCondition, parseConditions);
  for (const flag of resource.flags ?? [])
    if (flag.value.startsWith('--')) check(flag, (word) => parseFlags([word, 'x']));
  for (const { valueFrom } of outputs?.parameters ?? []) {
    check(valueFrom?.jsonPath, compileJsonPath);
    check(valueFrom?.jqFilter, compileJq);
  }
  for (const text of [resource.manifest ?? [], resource.flags ?? []].flat()) {
    const tag = /\{\{\s*pod\.name\s*\}\}/.exec(text.value);
    const message = 'windlass starts no pod for a "resource" template, so there is none of this name';
    if (tag) report.warning('ignored-field', text.spanOf(tag.index, tag.index + tag[0].length), message);
  }
  checkSetting(resource.mergeStrategy, mergeStrategy, report);
  if (resource.manifestFrom && report.target === 'controller') {
    const message = `"manifestFrom" can't run here: the controller reads no artifact's contents`;
    report.error(
      'unsupported',
      spanOf(resource, 'manifestFrom'),
      message,
      'pass the text to "manifest" as a parameter',
    );
  }
  if (resource.setOwnerReference && report.target === 'cluster') {
    const message = '"setOwnerReference" has no effect without the controller, since the cluster holds no Workflow';
    report.warning(
      'no-local-meaning',
      spanOf(resource, 'setOwnerReference'),
      message,
      'delete the object in an exit handler',
    );
  }
}

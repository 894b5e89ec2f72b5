import { spanOf, type Report, type Text } from '../../manifests/index.ts';
import { choice } from '../model/settings.ts';
import { tagsOf } from '../references/tags.ts';
import { compileJq, compileJsonPath, parseConditions, parseFlags, ResourceFault } from '../resource/index.ts';
import type { Template } from '../schema/template.ts';
import { checkSetting } from './references.ts';

const mergeStrategy = choice('a mergeStrategy', 'strategic', 'merge', 'json');

/** What would stop a `resource` template on a cluster, as far as it holds no tags. */
export function checkResourceReady({ resource, outputs }: Template, report: Report): void {
  if (!resource) return;
  const check = (text: Text | undefined, read: (written: string) => unknown) => {
    try {
      if (text && tagsOf(text).length === 0) read(text.value);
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

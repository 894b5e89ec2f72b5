import { itemsAt, nodeAt, Report, type Node, type Resource, type Span } from '../../manifests/index.ts';
import { modernise } from '../versions/modernise.ts';
import { NOT_FOR_STEPS } from '../versions/parts.ts';
import { isEmpty, pendingChanges } from './changes.ts';

const RESOURCES = 'use a workspace and a task such as git-clone for files, and params or results for the rest';
const CONDITIONS = 'run the check as a task that writes a result, and test that with "when"';
const REMOVED_KINDS = new Map([
  ['PipelineResource', RESOURCES],
  ['Condition', CONDITIONS],
]);

/** Reports as errors what v1 has no form for. */
export function reportObstacles(resource: Resource, report: Report): void {
  const { kind } = resource;
  const refuse = (span: Span, what: string, hint: string) =>
    report.error('no-v1-form', span, `${what} has no v1 form, so this ${kind.value} stays as it is`, hint);
  const replacement = REMOVED_KINDS.get(kind.value);
  if (replacement) return refuse(kind.span, `the kind ${kind.value}`, replacement);

  const refuseFields = (node: Node | undefined, fields: readonly string[], hint: string) => {
    for (const field of fields) {
      const entry = node?.kind === 'mapping' ? node.entries.get(field) : undefined;
      if (entry && !isEmpty(entry.value)) refuse(entry.key, `"${field}"`, hint);
    }
  };
  pendingChanges(modernise(resource, new Report()), (mapping, part) => {
    refuseFields(mapping, ['resources'], RESOURCES);
    refuseFields(mapping, ['conditions'], CONDITIONS);
    if (part !== 'task') return undefined;
    const template = nodeAt(mapping, 'stepTemplate');
    for (const step of [...itemsAt(mapping, 'steps'), template]) {
      refuseFields(step, NOT_FOR_STEPS, 'remove it: only a sidecar can have it now');
    }
    refuseFields(template, ['name'], 'remove it');
    return undefined;
  });
}

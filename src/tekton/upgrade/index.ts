// Rewrites v1alpha1 and v1beta1 resources as v1, in the text of their files.
import { isDeepStrictEqual } from 'node:util';
import { Library, readResources, Report, Source, toJson, type Resource } from '../../manifests/index.ts';
import { Definitions, GROUP } from '../definitions.ts';
import { modernise } from '../versions/modernise.ts';
import { PART_OF_KIND } from '../versions/parts.ts';
import { newestVersionOf, nextMove, nextRewording, pendingChanges, relabelling } from './changes.ts';
import { applyEdits, type Edit } from './edits.ts';
import { reportObstacles } from './obstacles.ts';

/** More than any part needs changes, times how deep parts nest. */
const MAX_PASSES = 500;

type Edits = (resource: Resource) => (readonly Edit[])[];

/**
 * The file's text with its old Tekton resources written as v1. All else is left byte for byte, and so is a resource
 * that is faulty or has no v1 form, about which `report` gets an error.
 */
export function upgradeSource(source: Source, report: Report): string {
  const resources = readResources({ source, discovered: true }, report);
  const pieces = resources.flatMap((resource) => {
    if (!isOld(resource)) return [];
    const errorsBefore = report.errorCount;
    const spelling = misspeltFields(resource, report);
    reportObstacles(resource, report);
    if (report.errorCount > errorsBefore) return [];
    const edit = upgradeResource(resource, spelling);
    if (edit) tellOfDifferences(resource, report);
    else {
      const hint = 'make the change by hand, or first write out its anchors';
      report.error('cannot-rewrite', resource.kind.span, `this ${resource.kind.value} can't be rewritten safely`, hint);
    }
    return edit ? [[edit]] : [];
  });
  return applyEdits(source.text, pieces);
}

function isOld({ group, kind, apiVersion }: Resource): boolean {
  const known = PART_OF_KIND.has(kind.value) || kind.value === 'StepAction' || kind.value === 'PipelineResource';
  return group === GROUP && known && apiVersion.value !== newestVersionOf(kind.value);
}

/** Decodes the resource, reports its errors, and gives the edits that put fields like `workingdir` right. */
function misspeltFields(resource: Resource, report: Report): Edit[] {
  const decoding = new Report();
  new Definitions(new Library([resource]), decoding);
  return decoding.diagnostics.flatMap((found) => {
    if (found.severity === 'error') report.add(found);
    const { source, start, end } = found.span;
    const meant = found.code === 'field-case' ? /"(\w+)"$/.exec(found.message)?.[1] : undefined;
    return meant ? { start, end, text: source.text.slice(start, end).replace(/\w+/, meant) } : [];
  });
}

/** Works on the resource's own text, and gives up unless that still means the same once its fields have moved. */
function upgradeResource(resource: Resource, spelling: readonly Edit[]): Edit | undefined {
  const { source, start, end } = resource.node;
  const own = source.text.slice(start, end).trimEnd();
  // An item of a List starts in the middle of a line.
  const margin = ' '.repeat(source.positionOf(start).column - 1);
  const local = spelling.map((edit) => [{ ...edit, start: edit.start - start, end: edit.end - start }]);
  const spelt = `${margin}${applyEdits(own, local)}\n`;

  const before = parse(spelt);
  const moved = rewritten(spelt, (current) => pendingChanges(current, nextMove));
  const after = moved === undefined ? undefined : parse(moved);
  if (!before || !after || !isDeepStrictEqual(toJson(modernise(before, new Report()).node), toJson(after.node)))
    return undefined;
  const reworded = rewritten(moved, (current) => pendingChanges(current, nextRewording(resource.version)));
  const text = rewritten(reworded, (current) => (isOld(current) ? [relabelling(current)] : []));
  return text === undefined ? undefined : { start, end: start + own.length, text: text.slice(margin.length, -1) };
}

function rewritten(text: string | undefined, editsOf: Edits, passes = 0): string | undefined {
  const resource = text === undefined || passes > MAX_PASSES ? undefined : parse(text);
  if (!resource) return undefined;
  const edits = editsOf(resource);
  return edits.length === 0 ? text : rewritten(applyEdits(resource.node.source.text, edits), editsOf, passes + 1);
}

function parse(text: string): Resource | undefined {
  const report = new Report();
  const [resource] = readResources({ source: new Source('', text), discovered: false }, report);
  return report.errorCount === 0 ? resource : undefined;
}

function tellOfDifferences({ kind, version, apiVersion, node }: Resource, report: Report): void {
  if (kind.value === 'ClusterTask') {
    const hint = 'on a cluster, apply it in each namespace that uses it, or use the cluster resolver';
    report.warning('no-v1-form', kind.span, 'v1 has no ClusterTask, so this becomes a Task', hint);
  }
  const status = node.entries.get('status');
  if (status)
    report.warning('no-v1-form', status.key, '"status" is left in its old shape', 'remove it: nothing reads it');
  if (version === 'v1alpha1' && kind.value !== 'StepAction') {
    const message = "v1alpha1 set each step's HOME and working folder, so tasks get a stepTemplate that still does";
    report.notice('old-defaults', apiVersion.span, message);
  }
}

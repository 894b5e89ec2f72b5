// Each function gives the next change that a part of a resource needs, or nothing once it is in v1's shape.
import { nodeAt, scalarAt, type Mapping, type Node, type Resource } from '../../manifests/index.ts';
import { HOME_FOLDER, WORKSPACE_ROOT } from '../layout.ts';
import { bracedVariables, INPUTS_PREFIX } from '../versions/old-variables.ts';
import { LAYOUTS, PART_OF_KIND, type Part } from '../versions/parts.ts';
import { addEntry, joinList, moveEntry, prependItem, removeEntry, replaceScalar, type Edit } from './edits.ts';

export type Change = (mapping: Mapping, part: Part) => readonly Edit[] | undefined;

/** The changes that can be made at once. A part that changes is looked into only after it has settled. */
export function pendingChanges(resource: Resource, change: Change): (readonly Edit[])[] {
  const found: (readonly Edit[])[] = [];
  const seen = new Set<Node>();
  const visit = (node: Node | undefined, part: Part | undefined): void => {
    if (!node || !part || seen.has(node)) return;
    seen.add(node);
    if (node.kind === 'sequence') for (const item of node.items) visit(item, part);
    if (node.kind !== 'mapping') return;
    const edits = change(node, part);
    if (edits?.length) found.push(edits);
    else for (const [field, inner] of Object.entries(LAYOUTS[part].holds ?? {})) visit(nodeAt(node, field), inner);
  };
  visit(nodeAt(resource.node, 'spec'), PART_OF_KIND.get(resource.kind.value));
  return found;
}

export const nextMove: Change = (mapping, part) => {
  for (const [from, to] of Object.entries(LAYOUTS[part].moves ?? {})) {
    const [path, target] = [from.split('.'), to.split('.')];
    const [outer = '', inner = ''] = path;
    const [holder, value] = [nodeAt(mapping, outer), nodeAt(mapping, ...path)];
    if (holder?.kind === 'null' || (inner && holder?.kind === 'mapping' && holder.entries.size === 0))
      return [removeEntry(mapping, outer)];
    if (value?.kind === 'null' && holder?.kind === 'mapping') return [removeEntry(holder, inner)];
    if (!value) continue;
    const [place = ''] = target;
    if (nodeAt(mapping, place)?.kind === 'null') return [removeEntry(mapping, place)];
    return nodeAt(mapping, ...target) ? joined(mapping, path, target) : moveEntry(mapping, path, target);
  }
  return undefined;
};

/** Where the new place is taken already, only two lists can become one. */
function joined(mapping: Mapping, from: readonly string[], to: readonly string[]): Edit[] | undefined {
  const [holder, present] = [nodeAt(mapping, ...from.slice(0, -1)), nodeAt(mapping, ...to)];
  if (holder?.kind !== 'mapping' || present?.kind !== 'sequence') return undefined;
  return joinList(holder, from.at(-1) ?? '', present);
}

/** What v1 says in another way, and not merely in another place. */
export function nextRewording(version: string): Change {
  return (mapping, part) => {
    if (part === 'taskRef' || part === 'pipelineRef') return rewordRef(mapping, part.slice(0, -'Ref'.length));
    if (part === 'container') return undefined;
    const status = nodeAt(mapping, 'status');
    if (status && scalarAt(status) === 'PipelineRunCancelled') return [replaceScalar(status, 'Cancelled')];
    const idle = ['resources', 'conditions', 'trigger'].find((field) => mapping.entries.has(field));
    if (idle) return [removeEntry(mapping, idle)];
    return part === 'task' && version === 'v1alpha1' && mapping.entries.has('steps')
      ? pinOldDefaults(mapping)
      : undefined;
  };
}

function rewordRef(ref: Mapping, target: string): Edit[] | undefined {
  const [kind, bundle, name] = ['kind', 'bundle', 'name'].map((field) => nodeAt(ref, field));
  if (kind && scalarAt(kind) === 'ClusterTask') return [replaceScalar(kind, 'Task')];
  // In v1, an `apiVersion` would make it a custom task.
  if (scalarAt(ref, 'apiVersion')?.startsWith('tekton.dev/')) return [removeEntry(ref, 'apiVersion')];
  if (!bundle) return undefined;
  if (!ref.entries.has('resolver')) return [addEntry(ref, ['resolver'], 'bundles')];
  if (ref.entries.has('params')) return [removeEntry(ref, name ? 'name' : 'bundle')];
  const params = { bundle: scalarAt(bundle), name: scalarAt(name), kind: target };
  return [
    addEntry(
      ref,
      ['params'],
      Object.entries(params).map(([key, value = '']) => ({ name: key, value })),
    ),
  ];
}

/** Steps of v1alpha1 got these without asking; in v1 the image decides. */
function pinOldDefaults(task: Mapping): Edit[] | undefined {
  const template = nodeAt(task, 'stepTemplate');
  if (template?.kind === 'null') return [removeEntry(task, 'stepTemplate')];
  const blank = ['workingDir', 'env'].find((field) => nodeAt(template, field)?.kind === 'null');
  if (blank && template?.kind === 'mapping') return [removeEntry(template, blank)];
  if (!nodeAt(template, 'workingDir')) return [addEntry(task, ['stepTemplate', 'workingDir'], WORKSPACE_ROOT)];
  const home = { name: 'HOME', value: HOME_FOLDER };
  const env = nodeAt(template, 'env');
  if (env?.kind !== 'sequence') return [addEntry(task, ['stepTemplate', 'env'], [home])];
  return env.items.some((item) => scalarAt(item, 'name') === 'HOME') ? undefined : [prependItem(env, home)];
}

/** The last change, after which the resource no longer counts as old. */
export function relabelling(resource: Resource): Edit[] {
  const { node, kind } = resource;
  const { source, start, end } = node;
  const [apiVersion = node, written = node] = [nodeAt(node, 'apiVersion'), nodeAt(node, 'kind')];
  const respelt = (pattern: RegExp | undefined, spell: (variable: string) => string): Edit[] =>
    [...(pattern ? source.text.slice(start, end).matchAll(pattern) : [])].map(
      ({ 0: old, 1: variable = '', index }) => ({
        start: start + index,
        end: start + index + old.length,
        text: spell(variable),
      }),
    );
  return [
    replaceScalar(apiVersion, newestVersionOf(kind.value)),
    ...(kind.value === 'ClusterTask' ? [replaceScalar(written, 'Task')] : []),
    ...respelt(INPUTS_PREFIX, () => ''),
    ...respelt(bracedVariables(resource), (variable) => `$(${variable.replace(/^inputs\.(?=params)/, '')})`),
  ];
}

export function newestVersionOf(kind: string): string {
  return kind === 'StepAction' ? 'tekton.dev/v1beta1' : 'tekton.dev/v1';
}

/** Nothing, or only lists and mappings of nothing. */
export function isEmpty(node: Node | undefined): boolean {
  if (node?.kind === 'mapping') return [...node.entries.values()].every(({ value }) => isEmpty(value));
  return node?.kind === 'sequence' ? node.items.length === 0 : node?.kind === 'null';
}

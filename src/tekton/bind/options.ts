// What a run gives its Task or Pipeline, with the command line's options laid over it.
import { byName } from '../../dialect/index.ts';
import { didYouMean, parseDocuments, Report, Source, type Resource, type Text } from '../../manifests/index.ts';
import { writtenValue, type Param, type ParamSpec, type ValueType, type WrittenValue } from '../schema/params.ts';
import type { PipelineSpec } from '../schema/pipeline.ts';
import type { ResourceBinding, ResourceSlot } from '../schema/pipeline-resources.ts';
import type { TaskRunSpec } from '../schema/runs.ts';
import type { TaskSpec } from '../schema/task.ts';
import { expandValue } from '../variables/expand.ts';
import { ANYTHING } from '../variables/value.ts';
import type { Setup } from './call.ts';
import { lookUp } from './find/index.ts';
import { givenParams } from './params.ts';
import { givenResources } from './resources.ts';
import { folderWorkspace, freshWorkspace, writtenWorkspace, type GivenWorkspace } from './workspaces.ts';

export function paramsOfRun(
  declared: readonly ParamSpec[] | undefined,
  written: readonly Param[] | undefined,
  setup: Setup,
) {
  const params = givenParams(written);
  const [specs, ofRun] = [byName(declared), byName(written)];
  for (const [name, text] of setup.run?.options.params ?? []) {
    const own = ofRun.get(name)?.value;
    const type = specs.get(name)?.type ?? own?.type;
    if (!type) continue;
    const chosen = optionValue(name, text, type, setup.report);
    warnOfStrayKeys(chosen, specs.get(name), text, setup.report);
    const value: WrittenValue | undefined =
      chosen?.type === 'object' && own?.type === 'object'
        ? { type: 'object', entries: new Map([...own.entries, ...chosen.entries]) }
        : chosen;
    params.set(name, { span: text.span, written: value, value: (at) => (value ? expandValue(value, at) : ANYTHING) });
  }
  return params;
}

/** A run's object may have more keys than are declared, but one that was typed as an option is likely a slip. */
function warnOfStrayKeys(
  value: WrittenValue | undefined,
  spec: ParamSpec | undefined,
  { span }: Text,
  report: Report,
): void {
  if (value?.type !== 'object' || !spec?.properties) return;
  for (const key of value.entries.keys()) {
    if (spec.properties.has(key)) continue;
    report.warning(
      'unknown-name',
      span,
      `param "${spec.name.value}" has no key "${key}"`,
      didYouMean(key, spec.properties.keys()),
    );
  }
}

function optionValue(name: string, text: Text, type: ValueType, report: Report): WrittenValue | undefined {
  if (type === 'string') return { type, text };
  const unheard = new Report();
  const [node] = parseDocuments(new Source(text.span.source.name, `${text.value}\n`), unheard);
  const value = node && writtenValue(node, unheard, '');
  if (value?.type === type) return value;
  const example = type === 'array' ? '["a", "b"]' : '{"key": "value"}';
  report.error('wrong-type', text.span, `param "${name}" takes an ${type}`, `write it as JSON: '${example}'`);
  return undefined;
}

export function workspacesOfRun(
  spec: TaskSpec | PipelineSpec,
  run: Pick<TaskRunSpec, 'workspaces'> | undefined,
  uid: string,
  setup: Setup,
) {
  const folders = setup.run?.options.workspaces;
  const given = new Map<string, GivenWorkspace>();
  for (const { name, optional } of spec.workspaces ?? []) {
    // A Task or Pipeline that is started by itself has nobody to bind its workspaces.
    if (!run && !optional) given.set(name.value, freshWorkspace(name.span, name.value, uid));
  }
  for (const written of run?.workspaces ?? []) {
    if (!folders?.has(written.name.value)) given.set(written.name.value, writtenWorkspace(written, uid, setup));
  }
  for (const { name } of [...(spec.workspaces ?? []), ...(run?.workspaces ?? [])]) {
    const folder = folders?.get(name.value);
    if (folder !== undefined) given.set(name.value, folderWorkspace(name.span, folder));
  }
  return given;
}

export function resourcesOfRun(
  slots: readonly ResourceSlot[] = [],
  bindings: readonly ResourceBinding[] = [],
  asker: Resource,
  setup: Setup,
) {
  const chosen = setup.run?.options.resources;
  const given = givenResources(
    bindings.filter(({ name }) => !chosen?.has(name.value)),
    asker,
    setup,
  );
  for (const slot of slots) {
    const name = chosen?.get(slot.name.value);
    if (!name) continue;
    given.set(slot.name.value, {
      span: name.span,
      name: name.value,
      spec: lookUp('PipelineResource', name, asker, setup)?.spec,
    });
  }
  return given;
}

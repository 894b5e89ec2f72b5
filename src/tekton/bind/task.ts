import { hash } from 'node:crypto';
import { posix } from 'node:path';
import { byName } from '../../dialect/index.ts';
import type { Text } from '../../manifests/index.ts';
import { WORKSPACE_ROOT } from '../layout.ts';
import type { TaskSettings } from '../schema/runs.ts';
import type { Sidecar } from '../schema/step.ts';
import type { TaskSpec } from '../schema/task.ts';
import type { Bindings, TaskFacts, WorkspaceFacts } from '../variables/bindings.ts';
import { resolveString } from '../variables/resolver.ts';
import { baseBindings, type Call, type Setup } from './call.ts';
import { bindParams } from './params.ts';
import { bindResources, type BoundResource, type GivenResources } from './resources.ts';
import { bindStep, mergeSteps, type BoundContainer, type MergedStep } from './steps.ts';
import { bindWorkspaces, reportUndeclared, type GivenWorkspaces, type Storage } from './workspaces.ts';

export interface Metadata {
  readonly labels: ReadonlyMap<string, string>;
  readonly annotations: ReadonlyMap<string, string>;
}

/** All that makes one TaskRun. */
export interface TaskCall extends Call<TaskSpec> {
  readonly workspaces: GivenWorkspaces;
  readonly resources: Readonly<Record<'inputs' | 'outputs', GivenResources>>;
  readonly settings: TaskSettings;
  readonly retries?: number;
  readonly metadata?: Metadata;
}

export interface BoundWorkspace extends WorkspaceFacts {
  readonly volume: string;
  readonly readOnly?: boolean;
  readonly storage?: Storage;
}

export interface BoundTask {
  readonly call: TaskCall;
  readonly bindings: Bindings;
  readonly steps: readonly (MergedStep & BoundContainer)[];
  readonly sidecars: readonly BoundContainer<Sidecar>[];
  readonly workspaces: ReadonlyMap<string, BoundWorkspace>;
  readonly resources: Readonly<Record<'inputs' | 'outputs', ReadonlyMap<string, BoundResource>>>;
}

/** A call for checking a Task whoever calls it. */
export function uncalled<Spec>(definition: Call<Spec>['definition']) {
  const nothing = new Map<string, never>();
  return {
    definition,
    params: nothing,
    workspaces: nothing,
    resources: { inputs: nothing, outputs: nothing },
    settings: {},
  };
}

export function bindTask(call: TaskCall, setup: Setup, attempt?: number): BoundTask {
  const { definition, caller, identity } = call;
  const { spec } = definition;
  const withParams = bindParams(call, baseBindings(call, setup), setup);
  const resources = {
    inputs: bindResources(spec.resources?.inputs, call.resources.inputs, 'inputs', caller, setup),
    outputs: bindResources(spec.resources?.outputs, call.resources.outputs, 'outputs', caller, setup),
  };
  const steps = mergeSteps(definition, withParams, setup);
  const facts: TaskFacts = {
    name: definition.inline ? identity?.name : definition.resource.name?.value,
    run: identity,
    attempt,
    results: byName(spec.results),
    resources,
    steps: new Map(steps.map((step) => [step.name, step])),
    workspaces: new Map(),
  };
  const workspaces = mountWorkspaces(call, { ...withParams, task: facts }, setup);
  const bindings = { ...withParams, task: { ...facts, workspaces } };

  // A container can mount a workspace at a path of its own.
  const seenBy = ({ workspaces: usages = [] }: Sidecar): Bindings => {
    if (usages.length === 0) return bindings;
    const own = new Map(workspaces);
    for (const { name, mountPath } of usages) {
      const workspace = own.get(name.value);
      if (workspace && mountPath) own.set(name.value, { ...workspace, path: resolveString(mountPath, bindings) });
    }
    return { ...bindings, task: { ...facts, workspaces: own } };
  };
  return {
    call,
    bindings,
    workspaces,
    resources,
    steps: steps.map((step) => bindStep(step, { ...seenBy(step.spec), step }, setup)),
    sidecars: (spec.sidecars ?? []).map((sidecar, index) => {
      const name = (sidecar.name && resolveString(sidecar.name, bindings)) ?? `unnamed-${index}`;
      const at = seenBy(sidecar);
      return { name, container: `sidecar-${name}`, spec: sidecar, bindingsOf: () => at };
    }),
  };
}

function mountWorkspaces(call: TaskCall, at: Bindings, setup: Setup): Map<string, BoundWorkspace> {
  const { spec, inline } = call.definition;
  if (!inline) reportUndeclared(spec.workspaces, call.workspaces, setup);
  const declared = byName(spec.workspaces);
  return new Map(
    [...bindWorkspaces(call, setup)].map(([name, given]) => {
      const { mountPath, readOnly } = declared.get(name) ?? {};
      const path = mountPath ? resolveString(mountPath, at) : posix.join(WORKSPACE_ROOT, name);
      const storage = given.bound === false ? undefined : given.storage?.(at);
      const claim = given.bound === false ? '' : storage?.claim;
      const volume = given.bound === false ? '' : `ws-${hash('sha256', name).slice(0, 8)}`;
      return [name, { bound: given.bound, path, readOnly, storage, claim, volume }];
    }),
  );
}

/** Whether a failure is to be ignored. */
export function continuesOnError(onError: Text | undefined, at: Bindings): boolean {
  const choice = onError && resolveString(onError, at);
  if (onError && choice && choice !== 'continue' && choice !== 'stopAndFail') {
    at.report.error(
      'invalid-value',
      onError.span,
      `"onError" can't be "${choice}"`,
      'choose "continue" or "stopAndFail"',
    );
  }
  return choice === 'continue';
}

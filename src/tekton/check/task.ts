import { byName, refuseUnsupported, warnOfMissingConfig } from '../../dialect/index.ts';
import { didYouMean, spanOf, textsIn, type Report } from '../../manifests/index.ts';
import { baseBindings, type Setup } from '../bind/call.ts';
import { bindParams } from '../bind/params.ts';
import { bindTask, continuesOnError, uncalled, type BoundTask, type TaskCall } from '../bind/task.ts';
import type { Definition } from '../definitions.ts';
import { credentialsOf } from '../plan/credentials.ts';
import { aValueOf } from '../schema/params.ts';
import type { StepActionSpec } from '../schema/step.ts';
import type { StepFacts } from '../variables/bindings.ts';
import { expandValue } from '../variables/expand.ts';
import { resolveString } from '../variables/resolver.ts';
import { typeOf } from '../variables/value.ts';
import { checkMounts } from './mounts.ts';
import { checkContainerRules, checkStepActionRules, checkStepMounts, checkTaskRules } from './task-rules.ts';
import { checkContainerTexts } from './texts.ts';

/** The reader of a task result's `value`. */
const AFTER_ALL_STEPS: StepFacts = { index: Infinity, container: '' };

export function checkTask(call: TaskCall, setup: Setup): void {
  const { report } = setup;
  const { spec } = call.definition;
  const task = bindTask(call, setup);
  const { bindings } = task;
  checkTaskRules(spec, report);
  for (const step of task.steps) {
    const at = step.bindingsOf();
    checkContainerRules(step.spec, `step "${step.name}"`, report);
    checkStepMounts(step.spec, report);
    checkContainerTexts(step.spec, step.bindingsOf);
    continuesOnError(step.spec.onError, at);
    // Binding a StepAction has evaluated them.
    for (const { value } of step.action ? [] : (step.spec.params ?? [])) expandValue(value, at);
  }
  for (const { name, spec: sidecar, bindingsOf } of task.sidecars) {
    checkContainerRules(sidecar, `sidecar "${name}"`, report);
    checkContainerTexts(sidecar, bindingsOf);
  }
  const { env, volumes, hostAliases, imagePullSecrets } = call.settings.podTemplate ?? {};
  const ofPod = setup.options.onCluster ? call.settings.podTemplate : [env, volumes, hostAliases, imagePullSecrets];
  for (const text of textsIn([spec.volumes, ofPod])) resolveString(text, bindings);
  checkMounts(task, setup);
  checkResultValues(task);
  checkOverrides(task, report);
  if (!call.caller) checkDefaults(task);
  if (setup.run) checkRunnable(task, setup, setup.run);
}

/** Warns of what a default leaves for the task to resolve, and the task can't. */
function checkDefaults({ call, bindings }: BoundTask): void {
  for (const { default: written } of call.definition.spec.params ?? []) {
    if (written) expandValue(written, { ...bindings, step: AFTER_ALL_STEPS, keepUnresolved: true });
  }
}

function checkResultValues({ call, bindings }: BoundTask): void {
  for (const { name, type, value } of call.definition.spec.results ?? []) {
    const given = value && typeOf(expandValue({ type: 'string', text: value }, { ...bindings, step: AFTER_ALL_STEPS }));
    if (!value || !given || given === type) continue;
    const message = `result "${name.value}" is ${aValueOf(type)}, but its value is ${aValueOf(given)}`;
    bindings.report.error('wrong-type', value.span, message);
  }
}

function checkOverrides({ call: { settings }, steps, sidecars }: BoundTask, report: Report): void {
  const groups = [
    ['step', settings.stepSpecs, steps],
    ['sidecar', settings.sidecarSpecs, sidecars],
  ] as const;
  for (const [what, overrides = [], containers] of groups) {
    const names = overrides.length > 0 ? containers.map(({ name }) => name) : [];
    for (const { name } of overrides.filter((override) => !names.includes(override.name.value))) {
      report.error('unknown-name', name.span, `the task has no ${what} "${name.value}"`, didYouMean(name.value, names));
    }
  }
  const sized = settings.stepSpecs?.find(({ computeResources }) => computeResources);
  if (sized && settings.computeResources) {
    const message = `"computeResources" can be set for the whole task or for its steps, but not for both`;
    report.error('conflict', spanOf(sized, 'computeResources'), message);
  }
}

/** What is valid, but would stop this run on this machine. */
function checkRunnable(
  { call, steps, sidecars, workspaces }: BoundTask,
  setup: Setup,
  run: NonNullable<Setup['run']>,
): void {
  const { podTemplate } = call.settings;
  const containers = [...steps, ...sidecars].map(({ spec }) => spec);
  const declared = [...(call.definition.spec.volumes ?? []), ...(podTemplate?.volumes ?? [])];
  const volumes = declared.filter(({ name }) => !run.options.workspaces.has(name.value));
  refuseUnsupported([containers, volumes, podTemplate?.env], setup.report);
  for (const { script } of containers) {
    if (!script?.value.trimStart().startsWith('#!win')) continue;
    setup.report.error('unsupported', script.span, `a "#!win" script can't run here: it needs a Windows node`);
  }
  const bindings = [...workspaces.values()].flatMap(({ storage }) => storage?.written ?? []);
  warnOfMissingConfig([...containers, { env: podTemplate?.env }], [...volumes, ...bindings], run.config, setup.report);
  credentialsOf(call.settings, setup);
}

/** By itself, a StepAction knows nothing of the task that will use it, so what it asks of one waits until then. */
export function checkStepAction(definition: Definition<StepActionSpec>, setup: Setup): void {
  const { params: _, ...spec } = definition.spec;
  const call = uncalled(definition);
  const step = { ...AFTER_ALL_STEPS, results: byName(spec.results) };
  const at = bindParams(call, { ...baseBindings(call, setup), step, awaitsTask: true }, setup);
  checkStepActionRules(spec, setup.report);
  checkContainerRules(spec, 'a StepAction', setup.report);
  checkContainerTexts(spec, () => at);
}

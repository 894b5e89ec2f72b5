import { byName, mergeOver } from '../../dialect/index.ts';
import { didYouMean, Report, spanOf, textsIn, type Text } from '../../manifests/index.ts';
import type { Definition } from '../definitions.ts';
import type { Param, ParamSpec } from '../schema/params.ts';
import type { Sidecar, Step, StepActionSpec } from '../schema/step.ts';
import type { TaskSpec } from '../schema/task.ts';
import type { Bindings, StepFacts } from '../variables/bindings.ts';
import { expandValue } from '../variables/expand.ts';
import { baseBindings, type Setup } from './call.ts';
import { lookUpRef } from './find/index.ts';
import { bindParams, givenParams } from './params.ts';

/** A step with its StepAction and the `stepTemplate` merged in. */
export interface MergedStep extends StepFacts {
  readonly name: string;
  readonly spec: Step;
  readonly action?: Definition<StepActionSpec>;
}

export interface BoundContainer<Spec extends Sidecar = Step> {
  readonly name: string;
  readonly container: string;
  readonly spec: Spec;
  /** The bindings of the place where one of its texts is written, or else its own. */
  readonly bindingsOf: (text?: Text) => Bindings;
}

export function mergeSteps({ spec, resource }: Definition<TaskSpec>, at: Bindings, setup: Setup): MergedStep[] {
  const { name: _, ...template } = spec.stepTemplate ?? {};
  return (spec.steps ?? []).map((written, index) => {
    const name = written.name?.value ?? `unnamed-${index}`;
    const action = written.ref && lookUpRef('StepAction', written.ref, resource, at, setup);
    const own: Step = action ? { ...mergeOver(written, action.spec), params: written.params } : written;
    const results = written.ref && !action ? undefined : byName(own.results);
    const merged = spec.stepTemplate ? mergeOver(template, own) : own;
    return { name, index, container: `step-${name}`, results, spec: merged, action };
  });
}

/** `at` has the task's facts and the step's own. */
export function bindStep(step: MergedStep, at: Bindings, setup: Setup): MergedStep & BoundContainer {
  const { action, spec } = step;
  if (!action) return { ...step, bindingsOf: () => at };
  const declared = byName(action.spec.params);
  for (const { name } of spec.params ?? []) {
    if (declared.has(name.value)) continue;
    const message = `the StepAction has no param "${name.value}"`;
    setup.report.error('unknown-name', name.span, message, didYouMean(name.value, declared.keys()));
  }
  const caller = { span: spanOf(spec.ref ?? spec), name: `step "${step.name}"` };
  const call = {
    definition: action,
    caller,
    params: givenParams(
      spec.params?.filter((param) => !isPassedOver(param, declared.get(param.name.value), at)),
      at,
    ),
  };
  const inAction = bindParams(call, { ...baseBindings(call, setup), task: at.task, step }, setup);
  const ofAction = new Set(textsIn(action.spec));
  return { ...step, bindingsOf: (text) => (text && ofAction.has(text) ? inAction : at) };
}

/** Tekton checks no types here, so a string for an object that has a default has always left the default in force. */
function isPassedOver({ name, value }: Param, spec: ParamSpec | undefined, at: Bindings): boolean {
  if (spec?.type !== 'object' || !spec.default) return false;
  if (expandValue(value, { ...at, report: new Report(), keepUnresolved: true }).type !== 'string') return false;
  at.report.warning(
    'wrong-type',
    name.span,
    `param "${name.value}" takes an object, so its default is used and not this`,
  );
  return true;
}

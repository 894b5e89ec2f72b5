import { checkUnique, namesOf } from '../../dialect/index.ts';
import { callsOf, isLooped } from '../model/template.ts';
import { over, type Bindings, type Calls, type CallView } from '../references/bindings.ts';
import { checkName } from '../schema/rules.ts';
import type { Template } from '../schema/template.ts';
import { checkCall, type CallCheck } from './call.ts';
import { callView } from './stand-ins.ts';

/** Gives what the template's outputs see. */
export function checkSteps(check: CallCheck, template: Template, own: Bindings): Bindings {
  const { survey, home } = check;
  const all = callsOf(template);
  for (const { name } of all) checkName(name, 'node', survey.report);
  checkUnique(
    'step',
    all.map(({ name }) => name),
    survey.report,
  );

  const names = new Set(namesOf(all));
  const earlier = new Map<string, CallView>();
  const steps: Calls = {
    get: (name) => earlier.get(name),
    keys: () => earlier.keys(),
    whyHidden: (name) =>
      names.has(name) && !earlier.has(name)
        ? {
            message: `step "${name}" has not ended yet when this is read`,
            hint: 'only steps in an earlier group can be read; "- -" starts a group',
          }
        : undefined,
  };
  const bindings = { ...own, steps: over(steps, own.steps) };
  for (const group of template.steps ?? []) {
    for (const call of group) checkCall(check, 'steps', call, bindings);
    for (const call of group)
      earlier.set(call.name.value, callView(survey.calleeOf(call, home)?.template, isLooped(call)));
  }
  return bindings;
}

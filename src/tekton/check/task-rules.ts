// What Tekton's webhook asks of a Task whoever calls it, beyond what the schema says.
import { posix } from 'node:path';
import { spanOf, type Report } from '../../manifests/index.ts';
import { HOME_FOLDER, TEKTON_ROOT } from '../layout.ts';
import type { Sidecar, Step, StepActionSpec } from '../schema/step.ts';
import type { TaskSpec } from '../schema/task.ts';
import { isParam, matchesIn } from '../variables/match.ts';
import { partsOf, spanOfReference } from '../variables/parse.ts';

const SET_BY_ACTION = ['image', 'command', 'args', 'script', 'workingDir', 'env', 'volumeMounts', 'results'] as const;

export function checkTaskRules(spec: TaskSpec, report: Report): void {
  if (!spec.steps?.length) report.error('missing-field', spanOf(spec, 'steps'), 'a task needs at least one step');
  for (const step of spec.steps ?? []) checkStepRef(step, report);
  for (const { name } of spec.sidecars ?? []) {
    if (name?.value === 'tekton-log-results') report.error('invalid-name', name.span, 'Tekton reserves this name');
  }
  for (const { name, value } of spec.results ?? []) {
    if (!value) continue;
    const [match] = matchesIn(value);
    if (partsOf(value).length === 1 && match?.variable.pattern === 'steps.STEP.results.NAME') continue;
    const message = `the value of result "${name.value}" must be one of a step's results`;
    report.error('invalid-value', value.span, message, 'write $(steps.STEP.results.NAME)');
  }
}

function checkStepRef(step: Step, report: Report): void {
  if (!step.ref && step.params?.length) {
    report.error('conflict', spanOf(step, 'params'), 'only a step with "ref" takes "params"');
  }
  for (const field of step.ref ? SET_BY_ACTION : []) {
    const value = step[field];
    if (value === undefined || (Array.isArray(value) && value.length === 0)) continue;
    report.error('conflict', spanOf(step, field), `"${field}" can't be used with "ref": the StepAction sets it`);
  }
}

/** For a sidecar, or a step with all that it inherits. */
export function checkContainerRules(spec: Sidecar & Pick<Step, 'ref'>, what: string, report: Report): void {
  const { image, ref, script, command = [] } = spec;
  if (!image && !ref) report.error('missing-field', spanOf(spec), `${what} needs "image"`);
  if (script && command[0]) {
    const hint = 'a script is the command; to choose its interpreter, start it with #!';
    report.error('conflict', command[0].span, `${what} can't have both "script" and "command"`, hint);
  }
}

export function checkStepMounts({ volumeMounts = [] }: Step, report: Report): void {
  for (const { name, mountPath } of volumeMounts) {
    const path = posix.resolve('/', mountPath.value);
    if (path.startsWith(`${TEKTON_ROOT}/`) && !path.startsWith(HOME_FOLDER)) {
      report.error(
        'invalid-value',
        mountPath.span,
        `nothing can be mounted under ${TEKTON_ROOT}, except in ${HOME_FOLDER}`,
      );
    }
    if (name.value.startsWith('tekton-internal-')) report.error('invalid-name', name.span, 'Tekton reserves this name');
  }
}

export function checkStepActionRules({ script, volumeMounts = [] }: StepActionSpec, report: Report): void {
  for (const { reference } of matchesIn(script).filter(isParam)) {
    const hint = 'pass it to the script in "env" or "args"';
    report.error('misplaced-reference', spanOfReference(reference), "a StepAction's script can't hold a param", hint);
  }
  for (const { name } of volumeMounts) {
    if (partsOf(name).length === 1 && matchesIn(name)[0]?.variable.pattern === 'params.NAME') continue;
    const hint = 'write $(params.NAME), and let the Task pass the name of one of its volumes';
    report.error('invalid-value', name.span, 'a StepAction must take the name of a volume from a param', hint);
  }
}

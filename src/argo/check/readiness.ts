// What a valid workflow still needs in order to start on this machine.
import { refuseUnsupported, type StartOptions } from '../../dialect/index.ts';
import type { Text } from '../../manifests/index.ts';
import type { ConfigSource } from '../../pod/index.ts';
import { refusalsOf, traitsOf } from '../model/bodies.ts';
import { callsOf, hooksOf } from '../model/template.ts';
import { configMapValue } from '../references/parameters.ts';
import { isPlain } from '../references/tags.ts';
import type { Synchronization } from '../schema/policies.ts';
import type { Survey } from './survey.ts';
import { checkVolumesReady } from './volumes.ts';

export function checkReadiness(survey: Survey, options: StartOptions, config: ConfigSource): void {
  const { workflow, report } = survey;
  const { spec } = workflow;
  const lacking = (ref: { name: Text; key: Text } | undefined) => {
    const value = ref && [ref.name, ref.key].every(isPlain) ? configMapValue(ref, {}, config) : '';
    return typeof value === 'string' ? undefined : value.diagnostic;
  };
  const checkSemaphores = (synchronization: Synchronization | undefined) => {
    for (const { configMapKeyRef } of synchronization?.semaphores ?? []) {
      const missing = lacking(configMapKeyRef);
      if (missing) report.add(missing);
    }
  };
  for (const { name, value, valueFrom, default: fallback } of workflow.parameters) {
    if (value ?? fallback ?? valueFrom?.default) continue;
    const missing = lacking(valueFrom?.configMapKeyRef);
    if (missing) report.add(missing);
    if (valueFrom?.configMapKeyRef) continue;
    report.error(
      'missing-argument',
      name.span,
      `the parameter "${name.value}" has no value`,
      `give it one with -p ${name.value}=VALUE`,
    );
  }
  checkSemaphores(spec.synchronization);
  refuseUnsupported([spec.synchronization, spec.arguments, spec.hooks, spec.volumeClaimTemplates], report);
  for (const { template } of survey.reached) {
    const mayBeMocked = options.mocks && traitsOf(template).whyNotRun;
    const refusals = mayBeMocked ? [] : refusalsOf(template, workflow.shelf.onCluster);
    for (const { span, message } of refusals) report.error('unsupported', span, message);
    refuseUnsupported(
      callsOf(template).map((call) => [call.arguments, hooksOf(call)]),
      report,
    );
    checkSemaphores(template.synchronization);
    checkVolumesReady(survey, template, options, config);
  }
}

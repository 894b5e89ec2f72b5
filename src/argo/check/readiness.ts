// What a valid workflow still needs in order to start on this machine.
import { refuseUnsupported, warnOfMissingConfig, type ContainerSpec, type StartOptions } from '../../dialect/index.ts';
import type { Diagnostic, Report, Text } from '../../manifests/index.ts';
import type { ConfigSource } from '../../pod/index.ts';
import { callsOf, hooksOf, refusalsOf } from '../model/template.ts';
import { configMapValue } from '../references/parameters.ts';
import { tagsOf } from '../references/tags.ts';
import { unknownVolume } from '../run/pod/volumes.ts';
import type { Synchronization } from '../schema/policies.ts';
import type { Template } from '../schema/template.ts';
import { named } from '../schema/values.ts';
import type { WorkflowSpec } from '../schema/workflow.ts';
import type { Survey } from './survey.ts';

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
    const mayBeMocked = options.mocks && (template.resource ?? template.plugin);
    const refusals = mayBeMocked ? [] : refusalsOf(template, workflow.shelf.onCluster);
    for (const { span, message } of refusals) report.error('unsupported', span, message);
    refuseUnsupported(
      callsOf(template).map((call) => [call.arguments, hooksOf(call)]),
      report,
    );
    checkSemaphores(template.synchronization);
    checkVolumes(survey, template, options, config, report);
  }
}

const isPlain = (text: Text) => tagsOf(text).length === 0;

export function containersOf({
  container,
  script,
  containerSet,
  sidecars = [],
  initContainers = [],
}: Template): ContainerSpec[] {
  return [
    container ?? script ?? [],
    containerSet ?? [],
    containerSet?.containers ?? [],
    sidecars,
    initContainers,
  ].flat();
}

function checkVolumes(
  { workflow: { spec } }: Survey,
  template: Template,
  options: StartOptions,
  config: ConfigSource,
  report: Report,
): void {
  const containers = containersOf(template);
  const volumes = [...(template.volumes ?? []), ...(spec.volumes ?? [])];
  const mounted = containers
    .flatMap(({ volumeMounts = [] }) => volumeMounts.map(({ name }) => name))
    .filter((name) => isPlain(name) && !options.workspaces.has(name.value));
  const used = mounted.flatMap((name) => named(volumes, name.value) ?? []);
  refuseUnsupported(used, report);
  warnOfMissingConfig(containers, used, config, report);
  for (const unknown of unknownVolumes(spec, template, options.workspaces)) report.add(unknown);
}

/** The mounts that are known to name no volume. `folders` are those that the user binds. */
export function unknownVolumes(
  spec: WorkflowSpec,
  template: Template,
  folders?: ReadonlyMap<string, string>,
): Diagnostic[] {
  const names = [
    ...[...(template.volumes ?? []), ...(spec.volumes ?? [])].map(({ name }) => name),
    ...(spec.volumeClaimTemplates ?? []).flatMap(({ metadata }) => metadata?.name ?? []),
  ];
  if (template.podSpecPatch ?? spec.podSpecPatch ?? !names.every(isPlain)) return [];
  const known = names.map(String);
  return containersOf(template)
    .flatMap(({ volumeMounts = [] }) => volumeMounts)
    .filter(({ name }) => isPlain(name) && !known.includes(name.value) && !folders?.has(name.value))
    .map(({ name }) => unknownVolume(name.value, name, known).diagnostic);
}

import { refuseUnsupported, warnOfMissingConfig, type StartOptions } from '../../dialect/index.ts';
import { DiagnosticError, didYouMean, type Diagnostic, type Text } from '../../manifests/index.ts';
import type { ConfigSource } from '../../pod/index.ts';
import { containersOf } from '../model/template.ts';
import { isPlain } from '../references/tags.ts';
import type { Template } from '../schema/template.ts';
import { named } from '../schema/values.ts';
import type { WorkflowSpec } from '../schema/workflow.ts';
import type { Survey } from './survey.ts';

export function checkVolumesReady(
  { workflow: { spec }, report }: Survey,
  template: Template,
  options: StartOptions,
  config: ConfigSource,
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

export function unknownVolume(name: string, written: Text, known: readonly string[]): DiagnosticError {
  const hint = didYouMean(name, known) ?? `declare it under "volumes", or bind a folder with -w ${name}=FOLDER`;
  return new DiagnosticError('unknown-volume', written.span, `there is no volume "${name}"`, hint);
}

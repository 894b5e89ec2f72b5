import { checkUnique } from '../../dialect/index.ts';
import { didYouMean, Report, spanOf, type Text } from '../../manifests/index.ts';
import { isWithin } from '../../system/index.ts';
import { readPodPatch } from '../model/pod-patch.ts';
import { naturalNumber, waitMs } from '../model/settings.ts';
import { MAIN } from '../model/template.ts';
import { isPlain } from '../references/tags.ts';
import { checkName } from '../schema/rules.ts';
import type { Bodies, Template } from '../schema/template.ts';
import { Literal } from '../schema/texts.ts';
import { named } from '../schema/values.ts';
import { cycleIn } from './cycles.ts';
import { checkSetting } from './references.ts';
import { checkResource } from './resource.ts';

const RESERVED = /^(?:wait|supervisor)$|^artifact-plugin-/;

/** `template` has its defaults merged in, which may supply the image. */
export function checkPod(template: Template, report: Report): void {
  const { container, script, containerSet, sidecars = [], initContainers = [] } = template;
  const main = container ?? script;
  const members = containerSet?.containers ?? [];
  for (const each of [...(main ? [main] : []), ...members, ...sidecars, ...initContainers]) {
    if (!each.image?.value) report.error('missing-field', spanOf(each, 'image'), 'a container needs "image"');
  }
  for (const { name } of [...members, ...sidecars]) {
    if (RESERVED.test(name.value))
      report.error('invalid-name', name.span, `Argo keeps the name "${name.value}" for a container of its own`);
  }
  const others = [...members, ...sidecars, ...initContainers].map(({ name }) => name);
  checkUnique('container', [main && new Literal(MAIN, spanOf(main)), ...others], report);
  checkMounts(template, report);
  checkPatch(template.podSpecPatch, report);
  if (containerSet) checkContainerSet(template, containerSet, report);
  if (template.resource) checkResource(template, template.resource, report);
}

function checkMounts({ container, script, containerSet, inputs }: Template, report: Report): void {
  const mountPaths = (container ?? script ?? containerSet)?.volumeMounts?.map(({ mountPath }) => mountPath) ?? [];
  // Upstream lets only a script's artifact be unpacked right onto a mount.
  const artifactPaths = (container && inputs?.artifacts?.flatMap(({ path }) => path ?? [])) ?? [];
  checkUnique('a mount at', [...mountPaths, ...artifactPaths], report);
}

export function checkPatch(patch: Text | undefined, report: Report): void {
  if (patch && isPlain(patch)) readPodPatch(patch.value, patch, report);
}

function checkContainerSet({ inputs, outputs }: Template, set: Bodies['containerSet'], report: Report): void {
  const { containers = [], retryStrategy } = set;
  if (containers.length === 0)
    report.error('missing-field', spanOf(set), 'a containerSet needs at least one container');
  const hasValues = [inputs?.artifacts, outputs?.parameters, outputs?.artifacts].some((list) => list?.length);
  if (hasValues && !named(containers, MAIN)) {
    report.error(
      'missing-field',
      spanOf(set),
      'a containerSet with artifacts or outputs needs a container named "main"',
    );
  }
  const graph = new Map(containers.map(({ name, dependencies = [] }) => [name.value, dependencies.map(String)]));
  for (const { name, dependencies = [] } of containers) {
    checkName(name, 'node', report);
    for (const { value, span } of dependencies) {
      if (!graph.has(value))
        report.error('unknown-container', span, `there is no container "${value}"`, didYouMean(value, graph.keys()));
    }
  }
  const cycle = cycleIn(graph, containers);
  if (cycle) report.error('cycle', cycle.span, `these containers wait for each other: ${cycle.path}`);
  warnOfEarlyOutputs(outputs, set, report);
  checkSetting(retryStrategy?.retries, naturalNumber, report);
  checkSetting(retryStrategy?.duration, waitMs, report);
}

/** A container's outputs are journalled with its end, which must come before the start of those that wait for it. */
function warnOfEarlyOutputs(outputs: Template['outputs'], set: Bodies['containerSet'], report: Report): void {
  const follower = set.containers?.find(({ dependencies }) => dependencies?.some(({ value }) => value === MAIN));
  if (!follower) return;
  const mounts = [...(set.volumeMounts ?? []), ...(named(set.containers ?? [], MAIN)?.volumeMounts ?? [])];
  const sources = [...(outputs?.parameters ?? []).map(({ valueFrom }) => valueFrom), ...(outputs?.artifacts ?? [])];
  for (const path of sources.flatMap((source) => source?.path ?? [])) {
    if (!mounts.some(({ mountPath }) => isWithin(mountPath.value, path.value))) continue;
    report.warning(
      'early-output',
      path.span,
      `this is read when "main" ends, before "${follower.name.value}" runs; Argo reads it when all have ended`,
      'give the name "main" to the container that ends last',
    );
  }
}

import { checkUnique } from '../../dialect/index.ts';
import { findCycle } from '../../kernel/index.ts';
import { didYouMean, parseDocuments, Report, s, Source, spanOf, type Text } from '../../manifests/index.ts';
import { readPodPatch } from '../model/pod-patch.ts';
import { choice, naturalNumber, waitMs } from '../model/settings.ts';
import { MAIN } from '../model/template.ts';
import { partsOf, tagsOf } from '../references/tags.ts';
import { checkName } from '../schema/rules.ts';
import type { Template } from '../schema/template.ts';
import { Literal } from '../schema/texts.ts';
import { named } from '../schema/values.ts';
import { checkSetting } from './references.ts';
import { checkResourceReady } from './resource.ts';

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
  if (report.target !== 'machine') checkResourceReady(template, report);
}

function checkMounts({ container, script, containerSet, inputs }: Template, report: Report): void {
  const mountPaths = (container ?? script ?? containerSet)?.volumeMounts?.map(({ mountPath }) => mountPath) ?? [];
  // Upstream lets only a script's artifact be unpacked right onto a mount.
  const artifactPaths = (container && inputs?.artifacts?.flatMap(({ path }) => path ?? [])) ?? [];
  checkUnique('a mount at', [...mountPaths, ...artifactPaths], report);
}

export function checkPatch(patch: Text | undefined, report: Report): void {
  if (patch && tagsOf(patch).length === 0) readPodPatch(patch.value, patch, report);
}

function checkContainerSet(
  { inputs, outputs }: Template,
  set: NonNullable<Template['containerSet']>,
  report: Report,
): void {
  const { containers = [], retryStrategy } = set;
  if (containers.length === 0)
    report.error('missing-field', spanOf(set), 'a containerSet needs at least one container');
  const hasValues = [inputs?.artifacts, outputs?.parameters, outputs?.artifacts].some((list) => list?.length);
  if (hasValues && !named(containers, 'main')) {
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
  const cycle = findCycle(graph);
  const first = cycle && named(containers, cycle[0] ?? '');
  if (first) report.error('cycle', first.name.span, `these containers wait for each other: ${cycle.join(' → ')}`);
  checkSetting(retryStrategy?.retries, naturalNumber, report);
  checkSetting(retryStrategy?.duration, waitMs, report);
}

const action = choice('an action', 'get', 'create', 'apply', 'delete', 'replace', 'patch');

function checkResource({ inputs }: Template, resource: NonNullable<Template['resource']>, report: Report): void {
  const { manifest, manifestFrom } = resource;
  checkSetting(resource.action, action, report);
  if (['get', 'delete'].includes(resource.action.value)) return;
  s.checkAtMostOne(resource, ['manifest', 'manifestFrom'], report);
  if (!manifest && !manifestFrom)
    report.error('missing-field', spanOf(resource), 'a resource needs "manifest" or "manifestFrom"');
  const source = manifestFrom?.artifact.name;
  if (source && !named(inputs?.artifacts, source.value)) {
    report.error('unresolved-reference', source.span, `there is no input artifact "${source.value}"`);
  }
  if (!manifest) return;
  const filled = partsOf(manifest).map((part) => (typeof part === 'string' ? part : 'x'.repeat(part.end - part.start)));
  const inner = new Report();
  parseDocuments(
    new Source('', `${filled.join('').replace(/\{\{[^{}\n]*\}\}/g, (tag) => 'x'.repeat(tag.length))}\n`),
    inner,
  );
  for (const { severity, code, span, message } of inner.diagnostics) {
    if (severity === 'error') report.error(code, manifest.spanOf(span.start, span.end), `in "manifest": ${message}`);
  }
}

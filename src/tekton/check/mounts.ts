import { posix } from 'node:path';
import { didYouMean, spanOf, type Report } from '../../manifests/index.ts';
import type { Setup } from '../bind/call.ts';
import type { BoundTask } from '../bind/task.ts';
import type { TaskSpec } from '../schema/task.ts';
import { resolveString } from '../variables/resolver.ts';

/** Every mount has its volume or workspace, and no workspace is hidden under another mount. */
export function checkMounts(task: BoundTask, { report, run }: Setup): void {
  const { call, bindings, workspaces } = task;
  const { spec } = call.definition;
  const declared = [...(spec.volumes ?? []), ...(call.settings.podTemplate?.volumes ?? [])];
  const volumes = declared.map(({ name }) => resolveString(name, bindings));
  const known = new Set([...volumes, ...[...workspaces.values()].map(({ volume }) => volume)]);
  for (const { spec: container, bindingsOf } of [...task.steps, ...task.sidecars]) {
    for (const { name } of container.workspaces ?? []) {
      if (workspaces.has(name.value)) continue;
      const hint = didYouMean(name.value, workspaces.keys());
      report.error('unknown-name', name.span, `workspace "${name.value}" is not declared`, hint);
    }
    for (const { name } of container.volumeMounts ?? []) {
      const volume = resolveString(name, bindingsOf(name));
      if (volume === undefined || known.has(volume) || volumes.includes(undefined)) continue;
      report.add({
        // Until a run is known, its pod template may bring more volumes.
        severity: run ? 'error' : 'warning',
        code: 'unknown-name',
        span: name.span,
        message: `volume "${volume}" is not declared`,
        hint: didYouMean(volume, volumes.map(String)) ?? 'add it to "volumes"',
      });
    }
  }
  checkWorkspacePaths(spec, report);
}

function checkWorkspacePaths(spec: TaskSpec, report: Report): void {
  const taken = new Set<string>();
  for (const { volumeMounts = [] } of [...(spec.steps ?? []), ...(spec.stepTemplate ? [spec.stepTemplate] : [])]) {
    for (const { mountPath } of volumeMounts) taken.add(posix.resolve('/', mountPath.value));
  }
  for (const workspace of spec.workspaces ?? []) {
    const path = posix.resolve('/', workspace.mountPath?.value ?? `workspace/${workspace.name.value}`);
    if (taken.has(path)) {
      const message = `workspace "${workspace.name.value}" would be mounted at ${path}, where something else is`;
      report.error('conflict', spanOf(workspace, 'mountPath'), message);
    }
    taken.add(path);
  }
}

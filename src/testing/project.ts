import type { CheckOptions } from '../dialect/index.ts';
import type { InputOptions } from '../engine/options.ts';
import { checkProject, ON_CLUSTER, openProject, type Project } from '../engine/input/project.ts';
import { remoteSettingsFrom } from '../engine/input/request.ts';
import type { Report, Resource } from '../manifests/index.ts';

/** As `inspect`, for pods that will never start: what only a cluster can honour, such as a CSI volume, is no obstacle. */
export async function inspectForCluster(
  resources: readonly Resource[],
  options: InputOptions,
  report: Report,
  start: CheckOptions['start'],
): Promise<Project> {
  const checks = { keepUnresolved: options.keepUnresolved ?? false, start, ...ON_CLUSTER };
  const project = await openProject(resources, checks, report, remoteSettingsFrom(options));
  await checkProject(project, report);
  return project;
}

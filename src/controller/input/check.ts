import type { Catalog } from '../../dialect/index.ts';
import { DIALECTS } from '../../engine/dialects.ts';
import { Report, type Library, type Resource } from '../../manifests/index.ts';

export const ON_CONTROLLER = { keepUnresolved: false, onCluster: true };

export function controllerReport(): Report {
  const report = new Report();
  report.target = 'controller';
  return report;
}

/** As `windlass lint` does, in the resource's dialect if it has one. Nothing remote is fetched. */
export async function checkOnCluster(
  library: Library,
  { group }: Resource,
): Promise<{ catalog?: Catalog; report: Report }> {
  const report = controllerReport();
  const dialect = await DIALECTS.get(group)?.();
  const catalog = await dialect?.open(library, ON_CONTROLLER, report);
  catalog?.check();
  return { catalog, report };
}

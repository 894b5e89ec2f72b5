import { checkProject, openProject, prepareRuns } from '../../src/engine/index.ts';
import { formatDiagnostic, readResources, Report, Source } from '../../src/manifests/index.ts';
import { scratchFolder } from '../support/windlass.ts';
import { yaml } from './support.ts';

/** Does all that comes before a run, in this process. `text` is that of the definitions which the run would use. */
export async function prepare(documents, settings = {}) {
  const report = new Report();
  const source = new Source('test.yaml', yaml(...[documents].flat()));
  const resources = readResources({ source, discovered: false }, report);
  const project = await openProject(resources, { keepUnresolved: false }, report, {
    cacheFolder: scratchFolder(),
    ...settings,
  });
  await checkProject(project, report);
  const none = new Map();
  await prepareRuns(project, { params: none, workspaces: none, resources: none, gitImage: 'git' }, report);
  const told = (severity: string) =>
    report.diagnostics
      .filter((found) => found.severity === severity)
      .map((found) => formatDiagnostic(found, { quoteLine: false }))
      .join('\n');
  const pins = project.remotes.pins().map(([, pin]) => pin);
  return {
    errors: told('error'),
    warnings: told('warning'),
    text: pins.map((pin) => pin.text).join(''),
    origin: pins[0]?.origin,
  };
}

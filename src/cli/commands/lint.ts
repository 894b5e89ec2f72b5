import { Report, type Diagnostic } from '../../manifests/index.ts';
import { EXIT } from '../exit-status.ts';
import { loadProject } from '../inputs.ts';
import type { InputOptions } from '../options.ts';
import { warnOfIdleStandIns } from '../remotes.ts';
import { counted, printDiagnostics } from '../terminal/diagnostics.ts';

export async function lint(files: string[], options: InputOptions & { readonly strict?: boolean }): Promise<number> {
  const report = new Report();
  const project = await loadProject(files, options, report);
  const { library, catalogs } = project;
  warnOfIdleStandIns(project, options, report);
  const diagnostics = report.diagnostics.map((found): Diagnostic =>
    options.strict && found.severity === 'warning' ? { ...found, severity: 'error' } : found,
  );
  printDiagnostics(diagnostics, process.stdout);

  const count = (severity: Diagnostic['severity']) => diagnostics.filter((found) => found.severity === severity).length;
  const checked = library.resources.filter(({ group }) => catalogs.has(group)).length;
  const tally = `${counted(count('error'), 'error')}, ${counted(count('warning'), 'warning')}`;
  process.stderr.write(`${tally} in ${counted(checked, 'Tekton or Argo resource')}\n`);
  return count('error') > 0 ? EXIT.invalid : EXIT.succeeded;
}

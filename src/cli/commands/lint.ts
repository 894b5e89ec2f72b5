import { DIALECTS } from '../../engine/dialects.ts';
// Not through the library's index, which would load the store.
import { check, type CheckOptions } from '../../library/check.ts';
import type { Finding } from '../../library/findings.ts';
import { load } from '../../library/load.ts';
import { EXIT } from '../exit-status.ts';
import { whileFetching } from '../fetching.ts';
import type { SecretOptions } from '../options.ts';
import { counted, printDiagnostics } from '../terminal/diagnostics.ts';

export async function lint(files: string[], options: CheckOptions & SecretOptions): Promise<number> {
  const project = await load(files, options);
  const findings = await check(project, { ...options, whileFetching });
  printDiagnostics(
    findings.map(({ diagnostic }) => diagnostic),
    process.stdout,
  );

  const count = (severity: Finding['severity']) => findings.filter((found) => found.severity === severity).length;
  const checked = project.read.resources.filter(({ group }) => DIALECTS.has(group)).length;
  const tally = `${counted(count('error'), 'error')}, ${counted(count('warning'), 'warning')}`;
  process.stderr.write(`${tally} in ${counted(checked, 'Tekton or Argo resource')}\n`);
  return count('error') > 0 ? EXIT.invalid : EXIT.succeeded;
}

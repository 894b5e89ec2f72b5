import { DIALECTS } from '../../engine/dialects.ts';
// Not through the library's index, which would load the store.
import { check, type CheckOptions } from '../../library/check.ts';
import type { Finding } from '../../library/findings.ts';
import { load } from '../../library/load.ts';
import { counted } from '../../text/index.ts';
import { EXIT } from '../exit-status.ts';
import { whileFetching } from '../fetching.ts';
import type { SecretOptions } from '../options.ts';
import { printData } from '../terminal/data.ts';
import { printDiagnostics } from '../terminal/diagnostics.ts';
import { tell } from '../terminal/write.ts';

interface LintOptions extends CheckOptions, SecretOptions {
  readonly output?: 'text' | 'json' | 'sarif' | 'github';
}

export async function lint(files: string[], options: LintOptions): Promise<number> {
  const project = await load(files, { ...options, hiddenPipelines: true });
  const findings = await check(project, { ...options, whileFetching });
  // A project file's `output` is for `run`.
  await print(findings, (options.typed ?? options).output ?? 'text');

  const count = (severity: Finding['severity']) => findings.filter((found) => found.severity === severity).length;
  const checked = project.read.resources.filter(({ group }) => DIALECTS.has(group)).length;
  const tally = `${counted(count('error'), 'error')}, ${counted(count('warning'), 'warning')}`;
  tell(`${tally} in ${counted(checked, 'Tekton or Argo resource')}`);
  return count('error') > 0 ? EXIT.invalid : EXIT.succeeded;
}

async function print(findings: readonly Finding[], format: NonNullable<LintOptions['output']>): Promise<void> {
  switch (format) {
    case 'text':
      return printDiagnostics(
        findings.map(({ diagnostic }) => diagnostic),
        process.stdout,
        { showCode: true },
      );
    case 'json':
      return printData(findings, 'json');
    case 'sarif':
      return printData((await import('../lint-formats/sarif.ts')).asSarif(findings), 'json');
    case 'github':
      process.stdout.write((await import('../lint-formats/github.ts')).asAnnotations(findings));
  }
}

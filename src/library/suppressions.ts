import { didYouMean, suppressionsIn, withoutSuppressed, type Diagnostic, type Report } from '../manifests/index.ts';
import type { Project } from './load.ts';

/** What the report holds, less what comments in the files silence. */
export async function diagnosticsToTell({ read }: Project, report: Report): Promise<Diagnostic[]> {
  const suppressions = [...new Set(read.resources.map(({ node }) => node.source))].flatMap(suppressionsIn);
  if (suppressions.length === 0) return report.diagnostics;
  const { RULES } = await import('../manifests/rules.ts');
  for (const { codes, comment } of suppressions) {
    if (codes.length === 0)
      report.warning(
        'unknown-rule',
        comment,
        'this names no rule',
        'write "# windlass-ignore: CODE"; lint shows each code',
      );
    for (const code of codes.filter((each) => !Object.hasOwn(RULES, each)))
      report.warning('unknown-rule', comment, `there is no rule "${code}"`, didYouMean(code, Object.keys(RULES)));
  }
  return withoutSuppressed(report.diagnostics, suppressions);
}

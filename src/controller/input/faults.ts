import { formatDiagnostic, type Diagnostic } from '../../manifests/index.ts';
import { forCallers } from '../../server/diagnostics.ts';

const MOST_SHOWN = 10;

export function describeFaults(diagnostics: readonly Diagnostic[], refusals: readonly string[] = []): string {
  const shown = diagnostics.slice(0, MOST_SHOWN).map((each) => formatDiagnostic(forCallers(each)));
  const more = diagnostics.length - shown.length;
  return [...shown, ...(more > 0 ? [`and ${more} more`] : []), ...new Set(refusals)].join('\n');
}

export function isAboutMissing({ code }: Diagnostic): boolean {
  return ['missing-definition', 'missing-resource', 'missing-config'].includes(code);
}

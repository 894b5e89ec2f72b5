import { formatDiagnostic, type Diagnostic } from '../../manifests/index.ts';

const MOST_SHOWN = 10;
/** Ways out that only the command line has. */
export const LOCAL_HINT = /(?:^|\s)(?:--[a-z]|-[pw]\s|windlass upgrade)|\bits (?:file|YAML)\b/;

/** Diagnostics in the words of a cluster, where there are objects and no files or options. */
export function describeFaults(diagnostics: readonly Diagnostic[], refusals: readonly string[] = []): string {
  const shown = diagnostics.slice(0, MOST_SHOWN).map(({ message, hint, ...rest }) =>
    formatDiagnostic({
      ...rest,
      message: message.replace("wasn't supplied", 'was not found').replace(/; pass a file .*/, ''),
      hint: hint !== undefined && LOCAL_HINT.test(hint) ? /(?<=, or )give it under .*/.exec(hint)?.[0] : hint,
    }),
  );
  const more = diagnostics.length - shown.length;
  return [...shown, ...(more > 0 ? [`and ${more} more`] : []), ...new Set(refusals)].join('\n');
}

export function isAboutMissing({ code }: Diagnostic): boolean {
  return ['missing-definition', 'missing-resource', 'missing-config'].includes(code);
}

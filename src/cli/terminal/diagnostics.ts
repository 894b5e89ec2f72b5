import { formatDiagnostic, type Diagnostic, type Report } from '../../manifests/index.ts';
import { counted } from '../../text/index.ts';
import { painterFor } from './paint.ts';

export const DIAGNOSTIC_STYLES = {
  error: 'red',
  warning: 'yellow',
  notice: 'blue',
  place: 'bold',
  gutter: 'dim',
} as const;

/** Notices take one line, since nothing is wrong there. */
export function printDiagnostics(
  diagnostics: readonly Diagnostic[],
  stream: NodeJS.WriteStream,
  { showCode = false } = {},
): void {
  const paint = painterFor(stream);
  const texts = diagnostics.map((diagnostic) =>
    formatDiagnostic(diagnostic, {
      showCode,
      quoteLine: diagnostic.severity !== 'notice',
      paint: (part, text) => paint(DIAGNOSTIC_STYLES[part], text),
    }),
  );
  if (texts.length > 0) stream.write(`${texts.join('\n')}\n`);
}

/** Prints a command's diagnostics, and says whether they allow anything to run. */
export function mayProceed(report: Pick<Report, 'diagnostics'>, { onlyErrors = false } = {}): boolean {
  const diagnostics = report.diagnostics.filter(({ severity }) => !onlyErrors || severity === 'error');
  const errors = diagnostics.filter(({ severity }) => severity === 'error').length;
  printDiagnostics(diagnostics, process.stderr);
  if (errors > 0) process.stderr.write(`${counted(errors, 'error')}; nothing ran\n`);
  return errors === 0;
}

import { formatDiagnostic, type Diagnostic, type Report } from '../../manifests/index.ts';
import { counted } from '../../text/index.ts';
import { painterFor, type Paint } from './paint.ts';
import { tell } from './write.ts';

const STYLES = {
  error: 'red',
  warning: 'yellow',
  notice: 'blue',
  place: 'bold',
  gutter: 'dim',
} as const;

export const diagnosticPaint = (paint: Paint) => (part: keyof typeof STYLES, text: string) => paint(STYLES[part], text);

/** Notices take one line, since nothing is wrong there. */
export function printDiagnostics(
  diagnostics: readonly Diagnostic[],
  stream: NodeJS.WriteStream,
  { showCode = false } = {},
): void {
  const paint = diagnosticPaint(painterFor(stream));
  const texts = diagnostics.map((diagnostic) =>
    formatDiagnostic(diagnostic, {
      showCode,
      quoteLine: diagnostic.severity !== 'notice',
      paint,
    }),
  );
  if (texts.length > 0) stream.write(`${texts.join('\n')}\n`);
}

/** Prints a command's diagnostics, and says whether they allow anything to run. */
export function mayProceed(report: Pick<Report, 'diagnostics'>, { onlyErrors = false } = {}): boolean {
  const diagnostics = report.diagnostics.filter(({ severity }) => !onlyErrors || severity === 'error');
  const errors = diagnostics.filter(({ severity }) => severity === 'error').length;
  printDiagnostics(diagnostics, process.stderr);
  if (errors > 0) tell(`${counted(errors, 'error')}; nothing ran`);
  return errors === 0;
}

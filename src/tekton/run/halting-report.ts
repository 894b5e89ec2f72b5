import { DiagnosticError, Report, type Diagnostic } from '../../manifests/index.ts';

/** During a run, the first error ends the node that met it. Warnings were told before the run. */
export class HaltingReport extends Report {
  override add({ severity, code, span, message, hint }: Diagnostic): void {
    if (severity === 'error') throw new DiagnosticError(code, span, message, hint);
  }
}

import type { Diagnostic } from '../manifests/index.ts';

/** Lines and columns count from one, and are left out for what has no place in a file. */
export function diagnosticAsJson({ severity, code, message, hint, span }: Diagnostic) {
  const [start, end] = span.source.text === '' ? [] : [span.start, span.end].map((at) => span.source.positionOf(at));
  const place = { line: start?.line, column: start?.column, endLine: end?.line, endColumn: end?.column };
  return { severity, code, message, hint, file: span.source.name, ...place };
}

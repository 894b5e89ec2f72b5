// Diagnostics for those who call a server or use a cluster, and so have no files to add and no options to pass.
import { spanNamed, type Diagnostic } from '../manifests/index.ts';

const ON_COMMAND_LINE = /(?:^|\s)(?:--[a-z]|-[pw]\s|windlass upgrade)|\bits (?:file|YAML)\b/;
const FOR_OPERATOR = /\boperator\b|\bcontroller's\b/;
const OPTIONS = new Map([
  ['-p', 'parameter'],
  ['-w', 'workspace'],
]);

/** `missing` takes the place of "wasn't supplied". */
export function forCallers(diagnostic: Diagnostic, missing = 'was not found'): Diagnostic {
  const { span, message, hint } = diagnostic;
  const [, flag = '', name] = (span.source.text === '' && /^(-\w) (.*)/s.exec(span.source.name)) || [];
  return {
    ...diagnostic,
    span: OPTIONS.has(flag) ? spanNamed(`${OPTIONS.get(flag)} "${name}"`) : span,
    message: message
      .replace("wasn't supplied", missing)
      .replace(/; (?:pass a file|use --runtime|bind a folder) .*/, ''),
    hint: hint && waysOpenToCallers(hint),
  };
}

function waysOpenToCallers(hint: string): string | undefined {
  if (!ON_COMMAND_LINE.test(hint) || FOR_OPERATOR.test(hint)) return hint;
  const ways = hint.split(/, (?:here )?or |; /).filter((way) => !ON_COMMAND_LINE.test(way));
  return ways.join(', or ') || undefined;
}

/** Lines and columns count from one, and are left out for what has no place in a file. */
export function diagnosticAsJson(diagnostic: Diagnostic) {
  const { severity, code, message, hint, span } = forCallers(diagnostic);
  const [start, end] = span.source.text === '' ? [] : [span.start, span.end].map((at) => span.source.positionOf(at));
  const place = { line: start?.line, column: start?.column, endLine: end?.line, endColumn: end?.column };
  return { severity, code, message, hint, file: span.source.name, ...place };
}

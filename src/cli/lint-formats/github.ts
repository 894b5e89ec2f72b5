import { relative, resolve } from 'node:path';
import type { Finding } from '../../library/findings.ts';
import { printable, printableLines } from '../../text/index.ts';

/** One workflow command a line, which GitHub Actions shows beside the code of a pull request. */
export function asAnnotations(findings: readonly Finding[]): string {
  const checkout = process.env.GITHUB_WORKSPACE ?? '.';
  const lines = findings.map((finding) => {
    const { severity, code, message, hint, file, line, column, endLine, endColumn } = finding;
    // GitHub refuses columns on an annotation of several lines, and its last column is the last one marked.
    const columns = line === endLine ? { col: column, endColumn: Math.max(column ?? 0, (endColumn ?? 0) - 1) } : {};
    const place = line === undefined ? {} : { file: relative(checkout, resolve(file)), line, endLine, ...columns };
    const properties = Object.entries({ ...place, title: `windlass: ${code}` }).map(
      ([name, value]) => `${name}=${printable(escaped(String(value), /[%\r\n:,]/g))}`,
    );
    const text = [line === undefined ? `${file}: ${message}` : message, hint ?? []].flat().join('\n');
    return `::${severity} ${properties.join()}::${escaped(printableLines(text), /[%\n]/g)}\n`;
  });
  return lines.join('');
}

function escaped(text: string, special: RegExp): string {
  return text.replace(special, encodeURIComponent);
}

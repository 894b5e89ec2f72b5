import { printable, printableLines } from '../text/index.ts';
import type { Diagnostic } from './diagnostics.ts';
import { placeOf, type Span } from './source.ts';

export interface FormatOptions {
  readonly quoteLine?: boolean;
  readonly showCode?: boolean;
  readonly paint?: (part: Diagnostic['severity'] | 'place' | 'gutter', text: string) => string;
}

const WIDEST_EXCERPT = 140;

/** The place and the message, then the line with a mark under the fault, then the way out. */
export function formatDiagnostic(diagnostic: Diagnostic, options: FormatOptions = {}): string {
  const { span, severity, message, hint } = diagnostic;
  const { quoteLine = true, paint = (_, text) => text } = options;
  const inFile = span.source.text !== '';
  const place = printable(inFile ? placeOf(span) : span.source.name);
  const rule = options.showCode ? ` ${paint('gutter', `[${diagnostic.code}]`)}` : '';
  const lines = [`${paint('place', `${place}:`)} ${paint(severity, `${severity}:`)} ${indented(message)}${rule}`];
  const excerpt = inFile && quoteLine ? excerptOf(span) : undefined;
  if (excerpt) {
    const { number, line, padding, width } = excerpt;
    lines.push(`${paint('gutter', `  ${number} |`)} ${line}`);
    lines.push(
      `${paint('gutter', `  ${' '.repeat(number.length)} |`)} ${padding}${paint(severity, '^'.repeat(width))}`,
    );
  }
  if (hint) lines.push(`  ${indented(hint)}`);
  return lines.join('\n');
}

function excerptOf({ source, start, end }: Span) {
  const { line, column } = source.positionOf(start);
  const lineStart = start - column + 1;
  const from = column > WIDEST_EXCERPT - 20 ? start - 40 : lineStart;
  const shown = source.text.slice(from, from + WIDEST_EXCERPT).split('\n', 1)[0] ?? '';
  if (!source.mayQuote(from, from + shown.length)) return undefined;
  const lead = from > lineStart ? '…' : '';
  return {
    number: String(line),
    line: lead + printable(shown) + (shown.length === WIDEST_EXCERPT ? '…' : ''),
    padding: (lead + shown.slice(0, start - from)).replace(/[^\t]/gu, ' '),
    width: Math.max(1, Math.min(end, from + shown.trimEnd().length) - start),
  };
}

function indented(text: string): string {
  return printableLines(text).replaceAll('\n', '\n  ');
}

/** `U+00A0`, for a character that can't be seen. */
export function codeOf(character: string): string {
  return `U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`;
}

// `# windlass-ignore: CODE, CODE` silences warnings and notices. Errors can't be silenced, since a run would meet them.
import type { Diagnostic } from './diagnostics.ts';
import type { Source, Span } from './source.ts';

const MARK = 'windlass-ignore';
const COMMENT = /(?<=^|\s)#[ \t]*windlass-ignore\b:?[ \t]*((?:[\w-]+(?:[ \t]*,[ \t]*[\w-]+)*)?)/d;
const BLANK_OR_COMMENT = /^\s*(?:#|$)/;
const OPENS_BLOCK = /(?:^|\s)[|>][-+\d]*\s*(?:#.*)?$/;

export interface Suppression {
  readonly codes: readonly string[];
  readonly comment: Span;
  readonly firstLine: number;
  readonly lastLine: number;
}

/** A comment covers its own line or, if it stands alone, the next; and with that line, a block scalar that it opens. */
export function suppressionsIn(source: Source): Suppression[] {
  if (!source.text.includes(MARK)) return [];
  const lines = source.text.split('\n');
  const found: Suppression[] = [];
  let waiting: Pick<Suppression, 'codes' | 'comment'>[] = [];
  let offset = 0;
  for (const [index, line] of lines.entries()) {
    const match = COMMENT.exec(line);
    if (match) {
      const start = offset + match.index;
      const codes = match[1]?.match(/[\w-]+/g) ?? [];
      waiting.push({ codes, comment: { source, start, end: start + match[0].length } });
    }
    offset += line.length + 1;
    if (waiting.length === 0 || BLANK_OR_COMMENT.test(line)) continue;
    const lastLine = (OPENS_BLOCK.test(line) ? endOfBlock(lines, index) : index) + 1;
    for (const each of waiting) found.push({ ...each, firstLine: index + 1, lastLine });
    waiting = [];
  }
  return found;
}

function endOfBlock(lines: readonly string[], opening: number): number {
  let indent: number | undefined;
  let last = opening;
  for (let index = opening + 1; index < lines.length; index++) {
    const depth = lines[index]?.search(/\S/) ?? -1;
    if (depth < 0) continue;
    if (depth < (indent ??= depth) || depth <= (lines[opening]?.search(/\S/) ?? 0)) break;
    last = index;
  }
  return last;
}

export function withoutSuppressed(
  diagnostics: readonly Diagnostic[],
  suppressions: readonly Suppression[],
): Diagnostic[] {
  const covered = new Set<string>();
  for (const { codes, comment, firstLine, lastLine } of suppressions) {
    for (let line = firstLine; line <= lastLine; line++)
      for (const code of codes) covered.add(`${code} ${line} ${comment.source.name}`);
  }
  if (covered.size === 0) return [...diagnostics];
  return diagnostics.flatMap((diagnostic) => {
    const { code, span, severity, hint } = diagnostic;
    if (!covered.has(`${code} ${span.source.positionOf(span.start).line} ${span.source.name}`)) return diagnostic;
    const aside = `${MARK} silences only warnings and notices`;
    return severity === 'error' ? { ...diagnostic, hint: hint ? `${hint}\n${aside}` : aside } : [];
  });
}

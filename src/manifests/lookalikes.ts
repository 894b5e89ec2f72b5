import type { Report } from './diagnostics.ts';
import { codeOf } from './format.ts';
import type { Scalar } from './nodes.ts';

const INVISIBLE = /[\u00A0\u2000-\u200B\u202F\u2060\u3000\uFEFF]/;
const CURLY_QUOTES = /^[\u2018\u201C\u201E][\u2019\u201C\u201D]$/;

/** Pasted characters that look like YAML's spaces and quotes are valid, but become part of an unquoted key or value. */
export function warnOfLookalikes(scalar: Scalar, report: Report): void {
  const { text } = scalar;
  if (text.charCodeAt(0) < 0x80 && text.charCodeAt(text.length - 1) < 0x80) return;
  const ends = text.charAt(0) + text.slice(1).slice(-1);
  const [invisible] = INVISIBLE.exec(ends) ?? [];
  if (invisible !== undefined) {
    const message = `a no-break or other special space (${codeOf(invisible)}) is read as part of this text`;
    report.warning('lookalike-character', scalar, message, 'type an ordinary space, or none');
  } else if (CURLY_QUOTES.test(ends)) {
    report.warning('lookalike-character', scalar, 'curly quotes are read as part of this text', 'type " or \'');
  }
}

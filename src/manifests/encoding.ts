// The one place where users' bytes become text. Like kubectl it goes by the byte order mark, and never guesses.
import { withCommas } from '../text/index.ts';
import type { Report } from './diagnostics.ts';
import { MAX_LINES } from './limits.ts';
import { Source, spanNamed } from './source.ts';

interface DecodedText {
  readonly text: string;
  /** Where the bytes stop being text. `problem` follows a subject, such as "the file". */
  readonly fault?: { readonly at: number; readonly problem: string; readonly hint: string };
}

export function decodeText(bytes: Buffer): DecodedText {
  const encoding = { fffe: 'UTF-16LE', feff: 'UTF-16BE' }[bytes.toString('hex', 0, 2)] ?? 'UTF-8';
  const text = new TextDecoder(encoding).decode(bytes);
  const zero = text.indexOf('\0');
  if (zero >= 0) {
    const hint = 'so does binary data, UTF-32, and UTF-16 with no byte order mark; save it as UTF-8';
    return { text, fault: { at: zero, problem: 'is not UTF-8 text: it holds a NUL byte', hint } };
  }
  const replaced = text.indexOf('\uFFFD');
  if (replaced < 0 || isWellFormed(bytes, encoding)) return { text };
  const cause = encoding === 'UTF-8' ? 'in another encoding, such as Latin-1 or Windows-1252' : 'cut short, or mixed';
  return {
    text,
    fault: { at: replaced, problem: `is not ${encoding} text`, hint: `it may be ${cause}; save it as UTF-8` },
  };
}

function isWellFormed(bytes: Buffer, encoding: string): boolean {
  try {
    new TextDecoder(encoding, { fatal: true }).decode(bytes);
    return true;
  } catch {
    return false;
  }
}

/** Every line of the source ends in `\n`, whatever it ended in. */
export function decodeSource(name: string, bytes: Buffer, report: Report): Source | undefined {
  const { text, fault } = decodeText(bytes);
  if (hasTooManyLines(text)) {
    report.error('too-large', spanNamed(name), `the file has more lines than the limit of ${withCommas(MAX_LINES)}`);
    return undefined;
  }
  if (!fault) return new Source(name, withLineFeeds(text));
  const source = new Source(name, withLineFeeds(text.slice(0, fault.at + 1)));
  const end = source.text.length - 1;
  source.conceal(0, end);
  report.error('encoding', { source, start: end - 1, end }, `the file ${fault.problem}`, fault.hint);
  return undefined;
}

function withLineFeeds(text: string): string {
  const lines = text.replace(/\r\n?/g, '\n');
  return lines === '' || lines.endsWith('\n') ? lines : `${lines}\n`;
}

function hasTooManyLines(text: string): boolean {
  if (text.length <= MAX_LINES) return false;
  const lineEnd = /\r\n?|\n/g;
  for (let lines = 1; lineEnd.test(text); lines++) if (lines > MAX_LINES) return true;
  return false;
}

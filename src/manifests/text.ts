import type { Span } from './source.ts';

/**
 * A string from a user's file, and where it stands. It may still hold references. Plans take only plain strings,
 * so text that nobody resolved can't reach a process.
 */
export class Text {
  readonly value: string;
  readonly span: Span;
  readonly #verbatim: boolean;
  #offsets: Int32Array | undefined;

  /** `verbatim` says that the span is the YAML scalar that spells `value`. */
  constructor(value: string, span: Span, verbatim = false) {
    this.value = value;
    this.span = span;
    this.#verbatim = verbatim;
  }

  /** Where `value.slice(start, end)` stands in the file, whatever the quoting, folding or indentation. */
  spanOf(start: number, end: number): Span {
    if (!this.#verbatim || this.value === '') return this.span;
    const offsets = (this.#offsets ??= align(this.value, this.span));
    const offsetAt = (index: number) => offsets[Math.max(0, Math.min(index, offsets.length - 1))] ?? this.span.start;
    return { source: this.span.source, start: offsetAt(start), end: offsetAt(Math.max(start, end - 1)) + 1 };
  }

  toString(): string {
    return this.value;
  }
}

const BLANK = /\s/;
const ESCAPE = /\\(?:x[\da-f]{2}|u[\da-f]{4}|[^])/iy;
const LONG_ESCAPE = /\\U[\da-fA-F]{8}/y;
const BLANK_ESCAPE = /^\\[\stnvfrLP_]$/;

/** YAML rewrites only blanks and escapes, so the other characters of a value appear in its source in order. */
function align(value: string, span: Span): Int32Array {
  const visible = visibleOffsets(span);
  const offsets = new Int32Array(value.length);
  let previous = span.start;
  for (let index = 0; index < value.length; index++) {
    const next = BLANK.test(value.charAt(index)) ? undefined : visible.next().value;
    previous = offsets[index] = next ?? Math.min(previous + 1, span.end - 1);
  }
  return offsets;
}

function* visibleOffsets({ source: { text }, start, end }: Span): Generator<number, undefined> {
  const style = text.charAt(start);
  let at = start;
  if (style === '|' || style === '>') at = text.indexOf('\n', start);
  if (style === '"' || style === "'") at++;
  while (at < end) {
    const written = unitAt(text, at, style);
    const decoded = written.length > 2 ? String.fromCodePoint(parseInt(written.slice(2), 16)) : written.slice(-1);
    if (!BLANK_ESCAPE.test(written) && !BLANK.test(decoded)) {
      for (let unit = 0; unit < decoded.length; unit++) yield at;
    }
    at += written.length;
  }
  return undefined;
}

function unitAt(text: string, at: number, style: string): string {
  const character = text.charAt(at);
  if (style === "'" && character === "'") return "''";
  if (style !== '"' || character !== '\\') return character;
  LONG_ESCAPE.lastIndex = ESCAPE.lastIndex = at;
  return (LONG_ESCAPE.exec(text) ?? ESCAPE.exec(text))?.[0] ?? character;
}

/** The text of one input file, with `\n` line ends. */
export class Source {
  readonly name: string;
  readonly text: string;
  #lineStarts: number[] | undefined;
  /** One for each character that is concealed. */
  #concealed: Uint8Array | undefined;

  constructor(name: string, text: string) {
    this.name = name;
    // Files joined with `cat` keep their byte order marks.
    this.text = text.includes('\uFEFF') ? text.replace(/^\uFEFF+/gm, '') : text;
  }

  /** Marks text that may hold a Secret's value, so that no message quotes it. */
  conceal(start: number, end: number): void {
    (this.#concealed ??= new Uint8Array(this.text.length)).fill(1, start, end);
  }

  mayQuote(start: number, end: number): boolean {
    return !this.#concealed?.subarray(start, end).includes(1);
  }

  /** Lines and columns count from one. */
  positionOf(offset: number): { line: number; column: number } {
    const starts = (this.#lineStarts ??= lineStartsOf(this.text));
    let low = 0;
    let high = starts.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((starts[middle] ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low + 1, column: offset - (starts[low] ?? 0) + 1 };
  }
}

function lineStartsOf(text: string): number[] {
  const starts = [0];
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) starts.push(at + 1);
  return starts;
}

export interface Span {
  readonly source: Source;
  readonly start: number;
  readonly end: number;
}

/** `file:line:column` */
export function placeOf(span: Span): string {
  const { line, column } = span.source.positionOf(span.start);
  return `${span.source.name}:${line}:${column}`;
}

/** For what has no place in a file: `name` is a file as a whole, or an option such as `-p tag`. */
export function spanNamed(name: string): Span {
  return { source: new Source(name, ''), start: 0, end: 0 };
}

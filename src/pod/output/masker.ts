/** Shorter values would blank out ordinary words and numbers. */
const SHORTEST_MASKED = 6;
const EDGES = /^[ \t\r\n]+|(?<![ \t\r\n])[ \t\r\n]+$/g;
const MASK = Buffer.from('***');

/** Hides Secrets' values in logs. */
export class Masker {
  readonly #values: readonly Buffer[];
  /** In bytes. */
  readonly longest: number;

  constructor(values: readonly Buffer[]) {
    // Logs go by line, and a step may print one line of a key file, or drop a token's final newline.
    const texts = values.map((value) => value.toString('latin1'));
    const pieces = new Set(
      texts.flatMap((text) => [text, ...text.split('\n')].map((piece) => piece.replace(EDGES, ''))),
    );
    const buffers = [...pieces].map((piece) => Buffer.from(piece, 'latin1'));
    this.#values = buffers.filter((value) => value.toString().length >= SHORTEST_MASKED);
    this.longest = this.#values.reduce((most, value) => Math.max(most, value.length), 0);
  }

  /** Values that overlap are hidden together. */
  mask(bytes: Buffer): Buffer {
    const found: (readonly [start: number, end: number])[] = [];
    for (const value of this.#values) {
      for (let at = bytes.indexOf(value); at >= 0; at = bytes.indexOf(value, at + value.length)) {
        found.push([at, at + value.length]);
      }
    }
    if (found.length === 0) return bytes;
    const parts: Buffer[] = [];
    let copied = 0;
    for (const [start, end] of found.sort((a, b) => a[0] - b[0])) {
      if (start >= copied) parts.push(bytes.subarray(copied, start), MASK);
      copied = Math.max(copied, end);
    }
    return Buffer.concat([...parts, bytes.subarray(copied)]);
  }

  maskText(text: string): string {
    return this.#values.length === 0 ? text : this.mask(Buffer.from(text)).toString();
  }
}

import type { Masker } from './masker.ts';

/** A longer line is broken, so that a step which never ends one can't fill the memory. */
const LONGEST_LINE = 2 ** 20;
const NEWLINE = Buffer.from('\n');

/** Turns the chunks of one stream into whole, masked lines. */
export class LineBuffer {
  readonly #masker: Masker;
  #pending: Buffer[] = [];
  #size = 0;

  constructor(masker: Masker) {
    this.#masker = masker;
  }

  /** The lines that this chunk completes, if any. */
  push(chunk: Buffer): Buffer | undefined {
    const end = chunk.lastIndexOf(NEWLINE) + 1;
    if (end > 0) return this.#take(chunk.subarray(0, end), chunk.subarray(end));
    this.#pending.push(chunk);
    this.#size += chunk.length;
    if (this.#size < LONGEST_LINE + this.#masker.longest) return undefined;
    // The end may be the start of a Secret, so it waits for what follows.
    const masked = this.#masker.mask(Buffer.concat(this.#pending));
    let cut = Math.max(0, masked.length - this.#masker.longest - 1);
    for (let back = 0; back < 3 && cut > 0 && isContinuationByte(masked[cut]); back++) cut--;
    this.#keep(masked.subarray(cut));
    return Buffer.concat([masked.subarray(0, cut), NEWLINE]);
  }

  /** A last line that had no newline. */
  end(): Buffer | undefined {
    return this.#size === 0 ? undefined : this.#take(NEWLINE, Buffer.alloc(0));
  }

  #take(last: Buffer, rest: Buffer): Buffer {
    const lines = this.#size === 0 ? last : Buffer.concat([...this.#pending, last]);
    this.#keep(rest);
    return this.#masker.mask(lines);
  }

  #keep(rest: Buffer): void {
    this.#pending = [rest];
    this.#size = rest.length;
  }
}

function isContinuationByte(byte: number | undefined): boolean {
  return ((byte ?? 0) & 0xc0) === 0x80;
}

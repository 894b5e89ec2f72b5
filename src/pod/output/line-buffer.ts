import type { ContainerLog, LogLines } from '../contract.ts';
import type { Masker } from './masker.ts';
import type { OutputListener, Stream } from '../runtime.ts';

/** A longer line is broken, so that a step which never ends one can't fill the memory. */
const LONGEST_LINE = 2 ** 20;
const NEWLINE = 0x0a;
const NOTHING: Buffer = Buffer.alloc(0);

/** A container's log that hands `emit` whole, masked lines. */
export function logByLine(masker: Masker, emit: OutputListener): ContainerLog {
  const buffers = { stdout: new LineBuffer(masker), stderr: new LineBuffer(masker) };
  const pass = (stream: Stream, lines: Buffer | undefined) => lines && emit(stream, lines);
  return {
    write: (stream, chunk) => pass(stream, buffers[stream].push(chunk)),
    end() {
      void pass('stdout', buffers.stdout.end());
      void pass('stderr', buffers.stderr.end());
    },
  };
}

export class LineBuffer implements LogLines {
  readonly #masker: Masker;
  #room = NOTHING;
  /** The start of a line that has not ended yet. */
  #pending = NOTHING;

  constructor(masker: Masker) {
    this.#masker = masker;
  }

  push(chunk: Buffer): Buffer | undefined {
    const unended = chunk.length - chunk.lastIndexOf(NEWLINE) - 1;
    if (unended === 0 && this.#pending.length === 0) return chunk.length > 0 ? this.#masker.mask(chunk) : undefined;
    const all = this.#afterPending(chunk);
    if (unended < chunk.length) {
      this.#pending = all.subarray(all.length - unended);
      return this.#masker.mask(all.subarray(0, all.length - unended));
    }
    this.#pending = all;
    return all.length < LONGEST_LINE + this.#masker.longest ? undefined : this.#breakLine();
  }

  end(): Buffer | undefined {
    return this.#pending.length === 0 ? undefined : this.push(Buffer.of(NEWLINE));
  }

  #afterPending(chunk: Buffer): Buffer {
    const size = this.#pending.length + chunk.length;
    if (size > this.#room.length) this.#room = Buffer.allocUnsafe(2 * size);
    chunk.copy(this.#room, this.#pending.copy(this.#room));
    return this.#room.subarray(0, size);
  }

  #breakLine(): Buffer {
    const masked = this.#masker.mask(this.#pending);
    // The end may be the start of a Secret, so it waits for what follows.
    let cut = Math.max(0, masked.length - this.#masker.longest - 1);
    for (let back = 0; back < 3 && cut > 0 && isContinuationByte(masked[cut]); back++) cut--;
    this.#pending = Buffer.from(masked.subarray(cut));
    masked[cut] = NEWLINE;
    return masked.subarray(0, cut + 1);
  }
}

function isContinuationByte(byte: number | undefined): boolean {
  return ((byte ?? 0) & 0xc0) === 0x80;
}

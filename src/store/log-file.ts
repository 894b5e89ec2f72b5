// A run's log is one append-only file of frames: a line of JSON, `[key, container, label, stream, length, time,
// generation]`, and then that many bytes of whole lines. One file, because a run may have 100,000 containers.
import {
  closeSync,
  existsSync,
  fstatSync,
  ftruncateSync,
  openSync,
  readSync,
  writeFileSync,
  writevSync,
} from 'node:fs';
import type { History } from '../kernel/index.ts';
import { type Stream } from '../pod/index.ts';
import { errorMessage, MachineError } from '../system/index.ts';

export interface LogOrigin {
  readonly key: string;
  readonly container: string;
  readonly label: string;
  readonly stream: Stream;
  /** The node's. Left out, it is the first. */
  readonly generation?: number;
}

export interface LogFrame extends LogOrigin {
  readonly at: number;
  /** Where the next frame starts. */
  readonly end: number;
  /** Valid only until the next frame is asked for. */
  read(): Buffer;
}

export interface LogFaults {
  /** This many bytes were passed over. */
  readonly onDamage?: (bytes: number) => void;
  /** The file ends in part of a frame, which its writer may still finish. */
  readonly onLooseEnd?: () => void;
}

const LONGEST_HEADER = 2048;
const LONGEST_NAME = 150;
/** That a `Date` can hold. */
const LATEST_TIME = 8.64e15;
const SEARCH_BYTES = 2 ** 16;

export class LogWriter {
  readonly #path: string;
  #file: number | undefined;

  constructor(path: string) {
    this.#path = path;
  }

  append({ key, container, label, stream, generation = 0 }: LogOrigin, lines: Buffer): void {
    const header = [
      key,
      container.slice(0, LONGEST_NAME),
      label.slice(0, LONGEST_NAME),
      stream,
      lines.length,
      Date.now(),
      generation,
    ];
    try {
      this.#file ??= this.#open();
      const head = Buffer.from(`${JSON.stringify(header)}\n`);
      const written = writevSync(this.#file, [head, lines]);
      // Only a further write says why one fell short.
      if (written < head.length + lines.length)
        writeFileSync(this.#file, Buffer.concat([head, lines]).subarray(written));
    } catch (cause) {
      throw new MachineError(`can't write ${this.#path}: ${errorMessage(cause)}`, { cause });
    }
  }

  close(): void {
    if (this.#file !== undefined) closeSync(this.#file);
    this.#file = undefined;
  }

  /** A kill may have left half a frame at the end. */
  #open(): number {
    let end = 0;
    for (const frame of readLog(this.#path)) end = frame.end;
    const file = openSync(this.#path, 'a', 0o600);
    // ext4 writes a file out on closing it if it was ever cut to nothing, and the run's end would wait for that.
    if (fstatSync(file).size > end) ftruncateSync(file, end);
    return file;
  }
}

/** The whole frames from `start` on. Only headers are read unless the caller asks for more. Damage is passed over. */
export function* readLog(path: string, start = 0, { onDamage, onLooseEnd }: LogFaults = {}): Generator<LogFrame> {
  if (!existsSync(path)) return;
  const file = openSync(path, 'r');
  const readAt = (position: number, length: number) => {
    const buffer = Buffer.allocUnsafe(length);
    return buffer.subarray(0, readSync(file, buffer, 0, length, position));
  };
  try {
    const { size } = fstatSync(file);
    for (let at = start; at < size;) {
      const head = readAt(at, LONGEST_HEADER);
      const lineEnd = head.indexOf('\n');
      const header = lineEnd < 0 ? undefined : parseHeader(head.toString('utf8', 0, lineEnd));
      if (lineEnd < 0 && head.length < LONGEST_HEADER) return onLooseEnd?.();
      if (!header) {
        const next = findHeader(readAt, at + 1, size);
        onDamage?.(next - at);
        at = next;
        continue;
      }
      const [key, container, label, stream, length, time, generation] = header;
      const body = at + lineEnd + 1;
      at = body + length;
      if (at > size) return onLooseEnd?.();
      yield { key, container, label, stream, generation, at: time, end: at, read: () => readAt(body, length) };
    }
  } finally {
    closeSync(file);
  }
}

type Header = [string, string, string, Stream, number, number, number?];

function parseHeader(line: string): Header | undefined {
  try {
    const header = JSON.parse(line) as Header;
    const [key, container, label, stream, length, time, generation = 0] = header;
    const isSound =
      [key, container, label].every((name) => typeof name === 'string') &&
      ['stdout', 'stderr'].includes(stream) &&
      [length, time, generation].every((count) => Number.isInteger(count) && count >= 0 && count <= LATEST_TIME);
    return isSound ? header : undefined;
  } catch {
    // A power cut can leave zeros where the last frames were.
    return undefined;
  }
}

/** Where the next header starts, or else `size`. */
function findHeader(readAt: (position: number, length: number) => Buffer, from: number, size: number): number {
  for (let at = from; at < size; at += SEARCH_BYTES) {
    const text = readAt(at, SEARCH_BYTES + LONGEST_HEADER).toString('latin1');
    for (const { index, 1: line = '' } of text.matchAll(/(?=(\["\w+",".{1,2048}\])\n)/g)) {
      if (parseHeader(line)) return at + index;
    }
  }
  return size;
}

/** False for the output of work that a retry has dropped. The history may be older than the frame. */
export function isCurrent({ key, generation = 0 }: LogOrigin, history: History): boolean {
  return generation >= (history.nodes.get(key)?.generation ?? history.generation);
}

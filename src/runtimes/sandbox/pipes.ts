import { closeSync, constants, openSync, unlinkSync } from 'node:fs';
import { Socket } from 'node:net';
import { join } from 'node:path';
import { runTool } from '../../images/index.ts';

const O_PATH = 0o10000000;
const BATCH = 16;

export interface Pipe {
  readonly reader: Socket;
  /** The caller closes it once the child has its copy. */
  readonly writeFd: number;
}

/**
 * Real pipes for a container's output. What Node calls a pipe is a socket, on which opening /dev/stdout fails, and it
 * can't make the other kind. So FIFOs are made in batches, kept by descriptor alone, and used again and again.
 */
export class PipePool {
  readonly #folder: () => string;
  readonly #all: number[] = [];
  readonly #idle: number[] = [];
  #refilling: Promise<void> | undefined;

  constructor(folder: () => string) {
    this.#folder = folder;
  }

  async open(): Promise<Pipe> {
    const fifo = await this.#take();
    const path = `/proc/self/fd/${fifo}`;
    const reader = new Socket({ fd: openSync(path, constants.O_RDONLY | constants.O_NONBLOCK), writable: false });
    // Only after a clean end is it certain that no writer is left.
    reader.once('close', () => reader.readableEnded && this.#idle.push(fifo));
    return { reader, writeFd: openSync(path, constants.O_WRONLY) };
  }

  close(): void {
    this.#idle.length = 0;
    for (const fifo of this.#all.splice(0)) closeSync(fifo);
  }

  async #take(): Promise<number> {
    for (;;) {
      const fifo = this.#idle.pop();
      if (fifo !== undefined) return fifo;
      await (this.#refilling ??= this.#refill().finally(() => (this.#refilling = undefined)));
    }
  }

  async #refill(): Promise<void> {
    const paths = Array.from({ length: BATCH }, (_, index) => join(this.#folder(), `pipe${index}`));
    // Open to all, since opening /dev/stdout checks the mode against the step's user.
    await runTool('mkfifo', ['-m', '666', ...paths]);
    for (const path of paths) {
      const fifo = openSync(path, O_PATH);
      unlinkSync(path);
      this.#all.push(fifo);
      this.#idle.push(fifo);
    }
  }
}

import { execFile } from 'node:child_process';
import { closeSync, constants, openSync } from 'node:fs';
import { Socket } from 'node:net';
import { promisify } from 'node:util';
import { errorMessage, MachineError } from '../../system/index.ts';

const BATCH = 16;

export interface Pipe {
  /** For the child. Close it once the child has its copy. */
  readonly writeEnd: number;
  readonly reader: Socket;
}

/**
 * Real pipes. Node gives a child sockets, and on Linux `echo > /dev/stderr` can't open a socket.
 * These are FIFOs, made in batches and used again, so a step costs no extra process.
 */
export class PipePool {
  readonly #folder: string;
  readonly #free: string[] = [];
  #made = 0;
  #refill: Promise<void> | undefined;

  constructor(folder: string) {
    this.#folder = folder;
  }

  async open(): Promise<Pipe> {
    let path: string | undefined;
    while ((path = this.#free.pop()) === undefined) {
      await (this.#refill ??= this.#makeBatch().finally(() => (this.#refill = undefined)));
    }
    const readEnd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    try {
      const writeEnd = openSync(path, constants.O_WRONLY);
      const reader = new Socket({ fd: readEnd, readable: true, writable: false });
      // Only a FIFO that was read to its end is sure to have no writer left.
      reader.once('close', () => reader.readableEnded && this.#free.push(path));
      return { writeEnd, reader };
    } catch (error) {
      closeSync(readEnd);
      throw error;
    }
  }

  async #makeBatch(): Promise<void> {
    const paths = Array.from({ length: BATCH }, () => `${this.#folder}/${this.#made++}`);
    await promisify(execFile)('mkfifo', paths).catch((error: unknown) => {
      throw new MachineError(`the host runtime can't make pipes: ${errorMessage(error)}`, { cause: error });
    });
    this.#free.push(...paths);
  }
}

import { chmodSync, constants, openSync } from 'node:fs';
import { Socket, type OnReadOpts, type SocketConstructorOpts } from 'node:net';

/** Holds all that a pipe can. Every FIFO is read into it, since each chunk is dealt with before the next is read. */
const chunks = Buffer.allocUnsafeSlow(2 ** 16);

/** The reading end of one stream of a container's output. */
export class Fifo extends Socket {
  onChunk: (lent: Buffer) => void = () => undefined;

  constructor(path: string) {
    // Opening /dev/stdout checks this mode against the step's user, and the last step may have changed it.
    chmodSync(path, 0o666);
    const callback = (length: number): boolean => {
      this.onChunk(chunks.subarray(0, length));
      return true;
    };
    const options: SocketConstructorOpts & { onread: OnReadOpts } = {
      fd: openSync(path, constants.O_RDONLY | constants.O_NONBLOCK),
      writable: false,
      onread: { buffer: chunks, callback },
    };
    super(options);
  }
}

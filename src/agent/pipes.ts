// Named pipes as streams. Opening one never waits for the other end.
import { constants, openSync } from 'node:fs';
import { Socket } from 'node:net';

/** It ends when a writer has come and the last has gone. */
export function readPipe(path: string): Socket {
  const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  return new Socket({ fd, readable: true, writable: false });
}

/** What is written waits in the pipe for a reader, who sees its end when the stream is destroyed. */
export function writePipe(path: string): Socket {
  const fd = openSync(path, constants.O_RDWR | constants.O_NONBLOCK);
  return new Socket({ fd, readable: false, writable: true });
}

/** Nothing while the stream takes more; otherwise a promise of when it does again, or never will. */
export function roomIn(stream: Socket): Promise<void> | undefined {
  if (!stream.writableNeedDrain || stream.destroyed) return undefined;
  return new Promise((resolve) => {
    const done = (): void => {
      stream.off('drain', done).off('close', done);
      resolve();
    };
    stream.on('drain', done).on('close', done);
  });
}

/** Closes a pipe once all that was written is in it. */
export function closePipe(stream: Socket): void {
  if (stream.writable) stream.write('', () => stream.destroy());
}

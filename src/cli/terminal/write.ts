import { printable } from '../../text/index.ts';

// Writing to the terminal. A line that goes through `print` or `tell` may hold any text of a user's.

/** One line of a command's answer, on standard output. */
export function print(line: string): void {
  process.stdout.write(`${printable(line)}\n`);
}

/** One line about how a command is going, on standard error. */
export function tell(line: string): void {
  process.stderr.write(`${printable(line)}\n`);
}

const draining = new WeakMap<NodeJS.WriteStream, Promise<void>>();

/** Gives a promise while the reader lags. Output to a reader that has left is dropped. */
export function writeOut(stream: NodeJS.WriteStream, data: Buffer): Promise<void> | undefined {
  if (stream.write(data) || !stream.writableNeedDrain || stream.errored) return undefined;
  const drained =
    draining.get(stream) ??
    new Promise<void>((resolve) => {
      const done = () => {
        stream.off('drain', done).off('error', done).off('close', done);
        draining.delete(stream);
        resolve();
      };
      stream.on('drain', done).on('error', done).on('close', done);
    });
  draining.set(stream, drained);
  return drained;
}

import { createWriteStream } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { isStreamed, openHttp, readBody, watchForSilence, type Connect, type HttpRequest } from '../../http/index.ts';
import { asTransferError, TransferError } from './failures.ts';

export interface Server {
  /** For messages, so it holds no credentials. */
  readonly name: string;
  readonly connect: Connect;
}

export interface Answer {
  readonly status: number;
  readonly response: IncomingMessage;
  text(): Promise<string>;
  saveAs(file: string): Promise<void>;
}

const SILENCE_LIMIT_MS = 120_000;
const MAX_TEXT_BYTES = 32 * 1024 * 1024;
const WRITE_BUFFER_BYTES = 1024 * 1024;

/** One request, and the reading of its answer. */
export async function exchange<T>(
  server: Server,
  request: HttpRequest,
  read: (answer: Answer) => T | Promise<T>,
  signal: AbortSignal,
): Promise<T> {
  const silent = () =>
    new TransferError(`${server.name} was silent for ${SILENCE_LIMIT_MS / 1000}s`, { transient: true });
  const watch = watchForSilence(SILENCE_LIMIT_MS, silent, signal);
  const { body: given } = request;
  const body = isStreamed(given)
    ? { bytes: given.bytes, open: () => Readable.from(watch.heard(given.open()), { objectMode: false }) }
    : given;
  let response: IncomingMessage | undefined;
  try {
    response = await openHttp(server.connect, { ...request, body }, watch.signal);
    const chunks = watch.heard(response);
    return await read({
      status: response.statusCode ?? 0,
      response,
      text: async () => (await readBody(chunks, MAX_TEXT_BYTES)).toString(),
      saveAs: (file) => pipeline(chunks, createWriteStream(file, { highWaterMark: WRITE_BUFFER_BYTES })),
    });
  } catch (error) {
    watch.signal.throwIfAborted();
    throw asTransferError(error, server.name);
  } finally {
    watch.end();
    response?.destroy();
  }
}

export function succeeded({ status }: Answer): boolean {
  return status >= 200 && status < 300;
}

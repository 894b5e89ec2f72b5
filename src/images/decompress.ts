import { closeSync, createReadStream, openSync, readSync } from 'node:fs';
import { pipeline } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { createGunzip } from 'node:zlib';
import { PlanError } from '../pod/index.ts';
import { errorMessage } from '../system/index.ts';
import type { Descriptor } from './manifest.ts';

const CHUNK_BYTES = 1 << 20;
const ZSTD_CHUNK_BYTES = 1 << 17;
const ARCHIVE = /\.tar([.+](gzip|zstd))?$/;

/** A layer's tar archive. The first bytes say how it is compressed, since some tools label their layers wrongly. */
export async function* archiveOf(
  { mediaType, digest }: Descriptor,
  path: string,
  signal: AbortSignal,
): AsyncGenerator<Buffer, void> {
  if (!ARCHIVE.test(mediaType)) {
    throw new PlanError('image', `layer ${digest} has the media type "${mediaType}", which is not a tar archive`);
  }
  const [start] = chunksOf(path, 4);
  const magic = start?.toString('hex') ?? '';
  if (/^(28b52ffd|5.2a4d18)$/.test(magic)) return yield* unzstd(path, signal);
  const file = createReadStream(path, { highWaterMark: CHUNK_BYTES, signal });
  // A failure of either stream ends the reading.
  const chunks = magic.startsWith('1f8b') ? pipeline(file, createGunzip({ chunkSize: CHUNK_BYTES }), () => {}) : file;
  yield* chunks as AsyncIterable<Buffer>;
}

async function* unzstd(path: string, signal: AbortSignal): AsyncGenerator<Buffer, void> {
  const decoder = new (await import('zstddec/stream')).ZSTDDecoder();
  await decoder.init();
  const fault = (why: string) => Object.assign(new Error(why), { code: 'ZSTD_ERROR' });
  let barren = 0;
  function* input() {
    for (const chunk of chunksOf(path, ZSTD_CHUNK_BYTES)) {
      barren = 0;
      yield chunk;
    }
  }
  try {
    for (const chunk of decoder.decodeStreaming(input())) {
      // On bad data the decoder yields nothing for ever. On good data each such turn takes at least a byte.
      if (chunk.length === 0 && ++barren > ZSTD_CHUNK_BYTES) throw new Error('it is not valid zstd');
      if (chunk.length === 0) continue;
      yield Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length);
      await setImmediate(undefined, { signal });
    }
  } catch (error) {
    throw error instanceof Error && 'code' in error ? error : fault(errorMessage(error));
  }
}

function* chunksOf(path: string, bytes: number): Generator<Buffer> {
  const fd = openSync(path, 'r');
  try {
    for (;;) {
      const chunk = Buffer.allocUnsafe(bytes);
      const length = readSync(fd, chunk);
      if (length === 0) return;
      yield chunk.subarray(0, length);
    }
  } finally {
    closeSync(fd);
  }
}

import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { open } from 'node:fs/promises';
import { Readable } from 'node:stream';
import type { StreamedBody } from '../../http/index.ts';

export interface FilePart {
  readonly path: string;
  readonly start: number;
  readonly bytes: number;
}

const PART_BYTES = 16 * 1024 * 1024;
/** S3's limit, which is the lowest. */
const MAX_PARTS = 10_000;
const CHUNK_BYTES = 128 * 1024;

/** A file in the pieces in which it is uploaded. An empty file has one. */
export function partsOf(path: string, size: number): [FilePart, ...FilePart[]] {
  const partBytes = Math.max(PART_BYTES, Math.ceil(size / MAX_PARTS));
  const from = (start: number): FilePart => ({ path, start, bytes: Math.min(partBytes, size - start) });
  const parts: [FilePart, ...FilePart[]] = [from(0)];
  for (let start = partBytes; start < size; start += partBytes) parts.push(from(start));
  return parts;
}

export function bodyOf(part: FilePart): StreamedBody {
  return { bytes: part.bytes, open: () => Readable.from(chunksOf(part), { objectMode: false }) };
}

async function* chunksOf({ path, start, bytes }: FilePart): AsyncGenerator<Buffer> {
  if (bytes === 0) return;
  const content = createReadStream(path, { start, end: start + bytes - 1, highWaterMark: CHUNK_BYTES });
  yield* content;
  // The server would wait for the rest.
  if (content.bytesRead < bytes) throw shrank();
}

/** In base64, for `Content-MD5`, by which a store refuses what was damaged on the way. */
export async function md5Of({ path, start, bytes }: FilePart): Promise<string> {
  const hash = createHash('md5');
  const buffer = Buffer.allocUnsafe(Math.min(bytes, 4 * CHUNK_BYTES));
  const file = await open(path);
  try {
    for (let done = 0; done < bytes;) {
      const { bytesRead } = await file.read(buffer, 0, Math.min(buffer.length, bytes - done), start + done);
      if (bytesRead === 0) throw shrank();
      hash.update(buffer.subarray(0, bytesRead));
      done += bytesRead;
    }
  } finally {
    await file.close();
  }
  return hash.digest('base64');
}

function shrank(): Error {
  return new Error('the file shrank while it was being sent');
}

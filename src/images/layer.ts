import { createReadStream } from 'node:fs';
import { PassThrough, pipeline, type Transform } from 'node:stream';
import * as zlib from 'node:zlib';
import { Parser } from 'tar/parse';
import type { ReadEntry } from 'tar/read-entry';
import { errorCode, errorMessage, PlanError } from '../pod/index.ts';
import { LayerWriter } from './layer-writer.ts';
import type { Blob } from './oci-layout.ts';

const CHUNK_BYTES = 1 << 20;

// Any other failure to write is the machine's: a full disk, a cache that is read-only.
const LAYER_FAULTS = /^(Z_|ZSTD_|TAR_|ENOTDIR|EEXIST|ENOENT|ENAMETOOLONG|ERR_INVALID_ARG_VALUE|ERR_OUT_OF_RANGE)/;

/** Applies a layer's additions and deletions to the files under `root`, and to nothing outside. */
export async function applyLayer(layer: Blob, root: string, keepOwners: boolean, signal: AbortSignal): Promise<void> {
  const decompress = decompressorFor(layer);
  const writer = new LayerWriter(root, keepOwners);
  // The parser hands over entries and their data before `write` returns, so a failure is thrown from there.
  const parser = new Parser({ onReadEntry: (entry: ReadEntry) => writer.add(entry) });
  let isEmpty = true;
  parser.on('warn', (code: string, message: string) => {
    // A layer may hold nothing but the zeros that end an archive.
    if (!isEmpty) throw Object.assign(new Error(message), { code });
  });
  // A failure of either stream ends the loop below.
  const chunks = pipeline(createReadStream(layer.path, { highWaterMark: CHUNK_BYTES, signal }), decompress, () => {});
  try {
    for await (const chunk of chunks as AsyncIterable<Buffer>) {
      isEmpty &&= chunk.every((byte) => byte === 0);
      parser.write(chunk);
    }
    parser.end();
  } catch (cause) {
    if (!LAYER_FAULTS.test(errorCode(cause) ?? '')) throw cause;
    throw new PlanError('image', `layer ${layer.digest} cannot be unpacked: ${errorMessage(cause)}`, { cause });
  } finally {
    writer.close();
  }
}

function decompressorFor({ mediaType, digest }: Blob): Transform {
  if (/[.+]gzip$/.test(mediaType)) return zlib.createGunzip({ chunkSize: CHUNK_BYTES });
  if (mediaType.endsWith('.tar')) return new PassThrough();
  if (!/[.+]zstd$/.test(mediaType)) {
    throw new PlanError('image', `layer ${digest} has the media type "${mediaType}", which is not a tar archive`);
  }
  const { createZstdDecompress } = zlib as { createZstdDecompress?: () => Transform };
  if (createZstdDecompress) return createZstdDecompress();
  throw new PlanError('image', `layer ${digest} is compressed with zstd, which needs Node 22.15 or later`);
}

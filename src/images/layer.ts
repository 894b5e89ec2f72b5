import { Parser } from 'tar/parse';
import type { ReadEntry } from 'tar/read-entry';
import { PlanError } from '../pod/index.ts';
import { errorCode, errorMessage } from '../system/index.ts';
import { archiveOf } from './decompress.ts';
import { Digester } from './digest.ts';
import { LayerWriter, type Destination } from './layer-writer.ts';
import type { Layer } from './manifest.ts';

// Any other failure to write is the machine's: a full disk, a cache that is read-only.
const LAYER_FAULTS = /^(Z_|ZSTD_|TAR_|ENOTDIR|EEXIST|ENOENT|ENAMETOOLONG|ERR_INVALID_ARG_VALUE|ERR_OUT_OF_RANGE)/;

/** Applies a layer's additions and deletions to the files under the root, and to nothing outside. */
export async function applyLayer(layer: Layer, path: string, to: Destination, signal: AbortSignal): Promise<void> {
  const writer = new LayerWriter(to);
  const digester = new Digester(layer.diffId);
  // The parser hands over entries and their data before `write` returns, so a failure is thrown from there.
  const parser = new Parser({ onReadEntry: (entry: ReadEntry) => writer.add(entry) });
  let isEmpty = true;
  parser.on('warn', (code: string, message: string) => {
    // A layer may hold nothing but the zeros that end an archive.
    if (!isEmpty) throw Object.assign(new Error(message), { code });
  });
  parser.on('ignoredEntry', ({ path: name, type }: ReadEntry) => {
    throw new PlanError('image', `layer ${layer.digest} cannot be unpacked: ${name} is an entry of type ${type}`);
  });
  try {
    for await (const chunk of archiveOf(layer, path, signal)) {
      if (layer.diffId !== undefined) digester.add(chunk);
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
  if (layer.diffId !== undefined && digester.finish() !== layer.diffId) {
    throw new PlanError('image', `layer ${layer.digest} does not unpack to ${layer.diffId}, as the configuration says`);
  }
}

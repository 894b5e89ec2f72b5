import { createWriteStream } from 'node:fs';
import { readlink } from 'node:fs/promises';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { crc32 } from 'node:zlib';
import { openPromise, type Entry } from 'yauzl';
import { ZipFile } from 'yazl';
import { walk } from './tree.ts';
import type { Unpacking } from './unpacking.ts';

const FILE_TYPE = 0o170000;
const LINK = 0o120000;
const MAX_LINK_BYTES = 4096;

/** Writes `source` to a zip, in which it is called `name`. */
export async function packZip(source: string, name: string, archive: string, signal: AbortSignal): Promise<void> {
  const zip = new ZipFile();
  const output = zip.outputStream as Readable;
  zip.on('error', (error: Error) => output.destroy(error));
  const addAll = async (): Promise<void> => {
    for await (const { path, name: entryName, stats } of walk(source, name)) {
      signal.throwIfAborted();
      const options = { mtime: stats.mtime, mode: stats.mode & 0xffff };
      if (stats.isDirectory()) zip.addEmptyDirectory(entryName, options);
      else if (stats.isFile()) zip.addFile(path, entryName, options);
      else zip.addBuffer(Buffer.from(await readlink(path)), entryName, options);
    }
    zip.end();
  };
  addAll().catch((error: Error) => output.destroy(error));
  await pipeline(output, createWriteStream(archive), { signal });
}

export async function unpackZip(archive: string, into: Unpacking, signal: AbortSignal): Promise<void> {
  // yauzl refuses absolute names, which Argo gives the one file of its own zips. `Unpacking` checks names instead.
  const zip = await openPromise(archive, { decodeStrings: false });
  for await (const entry of zip.eachEntry()) {
    signal.throwIfAborted();
    const name = entry.fileNameRaw.toString();
    if (name.endsWith('/')) into.folder(name);
    else await unpackEntry(name, entry, checked(name, entry, await zip.openReadStreamPromise(entry)), into, signal);
  }
}

/** yauzl leaves the checksum to its caller. */
async function* checked(name: string, entry: Entry, content: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let sum = 0;
  for await (const chunk of content) {
    sum = crc32(chunk, sum);
    yield chunk;
  }
  if (sum !== entry.crc32) throw new Error(`"${name}" is damaged: its checksum is wrong`);
}

async function unpackEntry(
  name: string,
  entry: Entry,
  content: AsyncIterable<Buffer>,
  into: Unpacking,
  signal: AbortSignal,
): Promise<void> {
  const unixMode = entry.externalFileAttributes >>> 16;
  if ((unixMode & FILE_TYPE) === LINK && entry.uncompressedSize <= MAX_LINK_BYTES) {
    into.link(name, await text(content));
    return;
  }
  const file = into.file(name, unixMode & 0o777 || 0o644, entry.getLastModDate());
  try {
    for await (const chunk of content) {
      signal.throwIfAborted();
      file.write(chunk);
    }
  } finally {
    file.close();
  }
}

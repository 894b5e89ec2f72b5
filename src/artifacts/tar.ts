import { createReadStream, createWriteStream } from 'node:fs';
import { open, readlink } from 'node:fs/promises';
import { PassThrough } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import { Header, Parser, Pax, type ReadEntry } from 'tar';
import { walk, type TreeEntry } from './tree.ts';
import type { Unpacking } from './unpacking.ts';

const BLOCK_BYTES = 512;
const CHUNK_BYTES = 256 * 1024;

/** Writes `source` to a gzipped tar, in which it is called `name`. */
export async function packTar(
  { source, name, level }: { readonly source: string; readonly name: string; readonly level: number | undefined },
  archive: string,
  signal: AbortSignal,
): Promise<void> {
  if (level !== undefined && !(level >= -2 && level <= 9))
    throw new Error(`compressionLevel ${level} is not from -2 to 9`);
  // Go's level -2 is Huffman coding alone, which zlib calls a strategy.
  const gzip = createGzip({ chunkSize: CHUNK_BYTES, ...(level === -2 ? { strategy: 2 } : { level }) });
  await pipeline(tarBlocks(source, name), gzip, createWriteStream(archive), { signal });
}

async function* tarBlocks(source: string, name: string): AsyncGenerator<Buffer> {
  for await (const entry of walk(source, name)) {
    const size = entry.stats.isFile() ? entry.stats.size : 0;
    yield await headerOf(entry, size);
    if (size === 0) continue;
    const content = createReadStream(entry.path, { end: size - 1, highWaterMark: Math.min(size, CHUNK_BYTES) });
    yield* content;
    if (content.bytesRead < size) throw new Error(`${entry.name} shrank while it was being read`);
    if (size % BLOCK_BYTES) yield Buffer.alloc(BLOCK_BYTES - (size % BLOCK_BYTES));
  }
  yield Buffer.alloc(2 * BLOCK_BYTES);
}

async function headerOf({ path, name, stats }: TreeEntry, size: number): Promise<Buffer> {
  const linkpath = stats.isSymbolicLink() ? await readlink(path) : undefined;
  const type = stats.isDirectory() ? 'Directory' : linkpath === undefined ? 'File' : 'SymbolicLink';
  const fields = { path: type === 'Directory' ? `${name}/` : name, linkpath, size };
  const block = Buffer.alloc(BLOCK_BYTES);
  const header = new Header({ ...fields, type, mode: stats.mode & 0o777, mtime: stats.mtime, uid: 0, gid: 0 });
  return header.encode(block) ? Buffer.concat([new Pax(fields).encode(), block]) : block;
}

/** Argo unpacks these without being told to. */
export async function isGzippedTar(path: string): Promise<boolean> {
  if (!(await isGzipped(path))) return false;
  const file = createReadStream(path);
  let start = Buffer.alloc(0);
  try {
    const gunzip = createGunzip();
    file.on('error', (error) => gunzip.destroy(error));
    for await (const chunk of file.pipe(gunzip) as AsyncIterable<Buffer>) {
      start = Buffer.concat([start, chunk]);
      if (start.length >= BLOCK_BYTES) return new Header(start).cksumValid;
    }
    return false;
  } catch {
    return false;
  } finally {
    file.destroy();
  }
}

async function isGzipped(path: string): Promise<boolean> {
  const file = await open(path);
  const { buffer } = await file.read(Buffer.alloc(2), 0, 2, 0).finally(() => file.close());
  return buffer[0] === 0x1f && buffer[1] === 0x8b;
}

export async function unpackTar(archive: string, into: Unpacking, signal: AbortSignal): Promise<void> {
  let file: ReturnType<Unpacking['file']> | undefined;
  const closeFile = (): void => {
    const closing = file;
    file = undefined;
    closing?.close();
  };
  const onReadEntry = (entry: ReadEntry): void => {
    closeFile();
    const { path, type, linkpath = '' } = entry;
    if (type === 'Directory') into.folder(path);
    else if (type === 'SymbolicLink') into.link(path, linkpath);
    else if (type === 'Link') into.hardLink(path, linkpath);
    else if (type.endsWith('File')) file = into.file(path, entry.mode ?? 0o644, entry.mtime);
    entry.on('data', (chunk) => file?.write(chunk));
  };
  // The parser calls back from within `write`, so what is thrown here comes out there, and nothing piles up in memory.
  const parser = new Parser({ strict: true, onReadEntry });
  parser.on('error', (error: Error) => {
    throw new Error(`it is not a sound tar archive: ${error.message}`);
  });
  parser.on('ignoredEntry', ({ path, type }: ReadEntry) => {
    throw new Error(`"${path}" is an entry of type ${type}, which can't be unpacked`);
  });
  const parse = async (chunks: AsyncIterable<Buffer>): Promise<void> => {
    for await (const chunk of chunks) parser.write(chunk);
    parser.end();
  };
  const gunzip = (await isGzipped(archive)) ? createGunzip({ chunkSize: CHUNK_BYTES }) : new PassThrough();
  const reading = pipeline(createReadStream(archive, { highWaterMark: CHUNK_BYTES }), gunzip, { signal });
  // Either one's failure breaks off the other, and the parser's says more.
  const [parsed, read] = await Promise.allSettled([parse(gunzip), reading]);
  closeFile();
  if (parsed.status === 'rejected') throw parsed.reason;
  if (read.status === 'rejected') throw read.reason;
}

import { isUtf8 } from 'node:buffer';
import type { Readable } from 'node:stream';
import { constants, createGunzip } from 'node:zlib';
import { Header, Parser, type ReadEntry } from 'tar';
import type { ArtifactContent } from '../backend.ts';
import type { ArtifactPreview } from './wire.ts';

/** Of the stored file, and again of what it unpacks to. */
const MOST_BYTES_READ = 1024 * 1024;
const MOST_BYTES_SHOWN = 64 * 1024;
const MOST_FILES = 100;
const TAR_BLOCK = 512;

/** The start of an artifact as text, looking inside gzip and tar. */
export async function previewOf(content: ArtifactContent): Promise<ArtifactPreview> {
  if (content.kind === 'folder') {
    const { entries } = content;
    return { files: entries.slice(0, MOST_FILES).map((name) => ({ name })), more: entries.length > MOST_FILES };
  }
  const { name, size } = content;
  const stored = await startOf(content.body);
  const bytes = stored[0] === 0x1f && stored[1] === 0x8b ? await gunzipped(stored) : stored;
  const isCut = stored.length < size || bytes.length >= MOST_BYTES_READ;
  if (!isTar(bytes)) return { size, files: [fileOf(name, bytes, isCut)], more: false };
  const files = filesIn(bytes);
  return { size, files: files.slice(0, MOST_FILES), more: isCut || files.length > MOST_FILES };
}

async function startOf(stream: Readable): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    if ((length += chunk.length) >= MOST_BYTES_READ) break;
  }
  return Buffer.concat(chunks).subarray(0, MOST_BYTES_READ);
}

/** What only looks like gzip is shown as it is. */
function gunzipped(start: Buffer): Promise<Buffer> {
  return startOf(createGunzip({ finishFlush: constants.Z_SYNC_FLUSH }).end(start)).catch(() => start);
}

function isTar(bytes: Buffer): boolean {
  return bytes.length >= TAR_BLOCK && bytes.toString('latin1', 257, 262) === 'ustar' && new Header(bytes).cksumValid;
}

function filesIn(archive: Buffer): ArtifactPreview['files'] {
  const entries: { readonly entry: ReadEntry; readonly chunks: Buffer[] }[] = [];
  const onReadEntry = (entry: ReadEntry) => {
    const chunks: Buffer[] = [];
    if (entry.type !== 'Directory') entries.push({ entry, chunks });
    entry.on('data', (chunk) => chunks.push(chunk));
  };
  // The archive may be cut short, so the parser is never told that it has ended.
  new Parser({ onReadEntry }).write(archive);
  return entries.map(({ entry, chunks }) => {
    const bytes = Buffer.concat(chunks);
    return entry.type.endsWith('File') ? fileOf(entry.path, bytes, bytes.length < entry.size) : { name: entry.path };
  });
}

function fileOf(name: string, bytes: Buffer, isCut: boolean): ArtifactPreview['files'][number] {
  const shown = bytes.subarray(0, MOST_BYTES_SHOWN);
  const cut = isCut || shown.length < bytes.length;
  // A cut may fall inside a character.
  const whole = (cut ? [0, 1, 2, 3] : [0]).map((less) => shown.subarray(0, shown.length - less)).find(isUtf8);
  return whole && !whole.includes(0) ? { name, text: whole.toString(), cut } : { name };
}

// The API gives and takes a container's files as tar archives, whether or not it runs.
import type { IncomingMessage } from 'node:http';
import type { Api } from './api.ts';

/** Bits of Go's `FileMode`. */
export const MODE = { folder: 1 << 31, link: 1 << 27, special: (1 << 26) | (1 << 25) | (1 << 24) };

const BLOCK_BYTES = 512;

interface Archive {
  /** To be read, or else destroyed. */
  readonly content: IncomingMessage;
  /** Of its top entry. */
  readonly mode: number;
  readonly linkTarget: string;
}

/** With no `content`, a folder. */
interface ArchiveEntry {
  readonly path: string;
  readonly mode: number;
  readonly content?: Buffer;
  readonly uid?: number;
  readonly gid?: number;
}

export async function getArchive(api: Api, id: string, path: string): Promise<Archive> {
  const content = await api.stream(`GET /containers/${id}/archive`, { query: { path } });
  const stat = Buffer.from(String(content.headers['x-docker-container-path-stat']), 'base64').toString();
  const { mode, linkTarget } = JSON.parse(stat) as Omit<Archive, 'content'>;
  return { content, mode, linkTarget };
}

export async function putArchive(api: Api, id: string, folder: string, body: Buffer): Promise<void> {
  await api.json(`PUT /containers/${id}/archive`, { query: { path: folder }, body });
}

export async function tarOf(entries: readonly ArchiveEntry[]): Promise<Buffer> {
  const [{ Header }, { Pax }] = await Promise.all([import('tar/header'), import('tar/pax')]);
  const blocks = entries.flatMap(({ content, mode, ...fields }) => {
    const size = content?.length ?? 0;
    const header = Buffer.alloc(BLOCK_BYTES);
    const type = content ? 'File' : 'Directory';
    const isLong = new Header({ ...fields, type, mode, size, mtime: new Date() }).encode(header);
    const padding = Buffer.alloc(-size & (BLOCK_BYTES - 1));
    return [...(isLong ? [new Pax(fields).encode()] : []), header, ...(content ? [content, padding] : [])];
  });
  return Buffer.concat([...blocks, Buffer.alloc(2 * BLOCK_BYTES)]);
}

import { Readable } from 'node:stream';
import type { Context } from 'hono';
import type { ArtifactContent } from '../backend.ts';

/** Steps write artifacts, so a browser must never take one for a page or a script. A folder is a list of names. */
export function download(c: Context, content: ArtifactContent): Response {
  c.header('content-security-policy', "sandbox; default-src 'none'");
  if (content.kind === 'folder') return c.text(content.entries.map((name) => `${name}\n`).join(''));
  const headers = {
    'content-type': 'application/octet-stream',
    'content-length': String(content.size),
    'content-disposition': `attachment; filename="${content.name.replace(/[^\w.+-]/g, '_')}"`,
  };
  if (c.req.method !== 'HEAD') return c.body(Readable.toWeb(content.body) as ReadableStream, 200, headers);
  content.body.destroy();
  return c.body(null, 200, headers);
}

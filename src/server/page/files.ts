import { hash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { Hono, type Context } from 'hono';
import { LOGO } from '../http/sign-in.ts';

/** Scripts and styles come only from this server's files, and no string can become HTML. */
const POLICY = [
  "default-src 'none'",
  ...['script', 'style', 'img', 'connect'].map((sort) => `${sort}-src 'self'`),
  "form-action 'self'",
  "base-uri 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
].join('; ');

const SHELL = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="/assets/icon.svg">
<link rel="stylesheet" href="/assets/page.css">
<script type="module" src="/assets/page.js"></script>
<div id="root"></div>
<noscript>This page needs JavaScript.</noscript>
</html>
`;

/** The page's files. Every view's address gives the same shell. */
export function fileRoutes(): Hono {
  // This module is bundled into dist/.
  const built = (name: string) => () => readFile(new URL(`page/${name}`, import.meta.url));
  return new Hono()
    .get('/assets/page.js', asset('text/javascript; charset=utf-8', built('page.js')))
    .get('/assets/page.css', asset('text/css; charset=utf-8', built('page.css')))
    .get(
      '/assets/icon.svg',
      asset('image/svg+xml', () => Promise.resolve(Buffer.from(LOGO))),
    )
    .on('GET', ['/', '/runs', '/runs/:uid', '/templates', '/schedules', '/submit'], (c) =>
      c.html(SHELL, 200, { 'content-security-policy': POLICY }),
    );
}

function asset(contentType: string, read: () => Promise<Buffer>) {
  const load = async () => {
    const plain = await read();
    return { plain, packed: await promisify(gzip)(plain), etag: `W/"${hash('sha256', plain).slice(0, 20)}"` };
  };
  let loaded: Awaited<ReturnType<typeof load>> | undefined;
  return async (c: Context) => {
    const { plain, packed, etag } = (loaded ??= await load());
    const headers = {
      'content-type': contentType,
      'cache-control': 'private, no-cache',
      vary: 'accept-encoding',
      etag,
    };
    if (c.req.header('if-none-match') === etag) return c.body(null, 304, headers);
    if (!c.req.header('accept-encoding')?.includes('gzip')) return c.body(new Uint8Array(plain), 200, headers);
    return c.body(new Uint8Array(packed), 200, { ...headers, 'content-encoding': 'gzip' });
  };
}

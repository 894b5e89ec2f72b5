// What keeps other sites' pages, in the browser of someone who is signed in, from using the server.
import { isIP } from 'node:net';
import type { MiddlewareHandler } from 'hono';
import { Refusal } from '../refusal.ts';

const HEADERS = Object.entries({
  'content-security-policy':
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
  'x-content-type-options': 'nosniff',
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'same-origin',
  'cache-control': 'no-store',
});

/** A route may replace any of them. */
export const safeHeaders: MiddlewareHandler = (c, next) => {
  for (const [name, value] of HEADERS) c.header(name, value);
  return next();
};

/** A name that an attacker points at this machine would make their page the same origin. An address can't be. */
export function checkHostAndOrigin(hostnames: readonly string[]): MiddlewareHandler {
  const names = new Set(hostnames.map((name) => name.toLowerCase()));
  return (c, next) => {
    const host = (c.req.header('host') ?? '').toLowerCase();
    const name = host.replace(/:\d*$/, '').replace(/^\[(.*)\]$/, '$1');
    if (name !== 'localhost' && !isIP(name) && !names.has(name) && !names.has('*'))
      throw new Refusal('forbidden', `this server does not answer to "${name}"; its operator can pass --hostname`);
    const origin = c.req.header('origin')?.toLowerCase();
    if (origin !== undefined && origin !== `http://${host}` && origin !== `https://${host}`)
      throw new Refusal('forbidden', 'this server takes no requests from the pages of other sites');
    return next();
  };
}

/** A body of unknown length is gathered here. What is past the limit is read a while, so the client gets to hear why. */
export function limitBodies(bytes: number): MiddlewareHandler {
  const tooLarge = () => new Refusal('too-large', `the request's body is larger than the limit of ${bytes / 1024} KiB`);
  return async (c, next) => {
    if (Number(c.req.header('content-length')) > bytes) throw tooLarge();
    if (c.req.header('transfer-encoding') === undefined) return next();
    const { url, method, headers, signal, body } = c.req.raw;
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
      if ((size += chunk.length) <= bytes) chunks.push(chunk);
      else if (size > 16 * bytes) break;
    }
    if (size > bytes) throw tooLarge();
    if (body) c.req.raw = new Request(url, { method, headers, signal, body: Buffer.concat(chunks) });
    return next();
  };
}

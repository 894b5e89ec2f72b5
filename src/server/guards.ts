// What keeps other sites' pages, in the browser of someone who is signed in, from using the server.
import { isIP } from 'node:net';
import type { MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { Refusal } from './refusal.ts';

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

export function limitBodies(bytes: number): MiddlewareHandler {
  const limit = bodyLimit({
    maxSize: bytes,
    onError() {
      throw new Refusal('too-large', `the request's body is larger than the limit of ${bytes / 1024} KiB`);
    },
  });
  return (c, next) => (c.req.method === 'GET' || c.req.method === 'HEAD' ? next() : limit(c, next));
}

// The page's files, and the routes that only it uses. `wire.ts` is what they say to it; the page itself is in web/.
import { Hono } from 'hono';
import type { Env } from '../context.ts';
import { fileRoutes } from './files.ts';

export function pageRoutes(): Hono<Env> {
  return new Hono<Env>().route('/', fileRoutes());
}

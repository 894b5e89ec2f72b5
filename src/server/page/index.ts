// The page's files, and the routes that only it uses. `wire.ts` is what they say to it; the page itself is in web/.
import { Hono } from 'hono';
import type { Env } from '../http/context.ts';
import { actionRoutes } from './actions.ts';
import { fileRoutes } from './files.ts';
import { linkRoutes } from './links.ts';
import { runRoutes } from './runs.ts';
import { submitRoutes } from './submit.ts';
import { templateRoutes } from './templates.ts';
import type { Session } from './wire.ts';

export function pageRoutes(): Hono<Env> {
  const api = new Hono<Env>()
    .get('/session', async (c) => {
      const { backend } = c.var;
      const [{ subject }, namespaces] = await Promise.all([backend.whoAmI(), backend.namespaces()]);
      return c.json({ subject, namespaces } satisfies Session);
    })
    .route('/runs', runRoutes())
    .route('/runs', actionRoutes())
    .route('/', templateRoutes())
    .route('/', submitRoutes());
  return new Hono<Env>().route('/api/page', api).route('/', linkRoutes()).route('/', fileRoutes());
}

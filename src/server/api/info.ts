import { once } from 'node:events';
import { Hono } from 'hono';
import manifest from '../../../package.json' with { type: 'json' };
import type { Env } from '../http/context.ts';
import { streamMessages } from './messages.ts';

/** Clients go by the version to know which fields they may use, so it is that of the API, with ours as its build. */
const VERSION = `v4.1.0+windlass.${manifest.version}`;

export function infoRoutes(): Hono<Env> {
  return (
    new Hono<Env>()
      .get('/version', (c) =>
        c.json({
          version: VERSION,
          gitTag: VERSION,
          gitCommit: '',
          gitTreeState: '',
          buildDate: '',
          goVersion: '',
          compiler: `node ${process.version}`,
          platform: `${process.platform}/${process.arch}`,
        }),
      )
      .get('/info', (c) => c.json({ modals: {} }))
      .get('/userinfo', async (c) => c.json(await c.var.backend.whoAmI()))
      // Clients report their own use here, and nobody is counting.
      .post('/tracking/event', (c) => c.json({}))
      // Kubernetes' Events, of which there are none to tell.
      .get('/stream/events/:namespace?', (c) =>
        streamMessages(c, async function* (signal) {
          yield await once(signal, 'abort').then(() => []);
        }),
      )
  );
}

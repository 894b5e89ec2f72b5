import { Hono } from 'hono';
import type { Env } from '../http/context.ts';
import { unlessGone } from '../refusal.ts';

/** The addresses of Argo's own page, which Hera and people's scripts print, lead to the same thing here. */
export function linkRoutes(): Hono<Env> {
  const address = (path: string, query: Readonly<Record<string, string>>) =>
    `${path}?${new URLSearchParams(query).toString()}`;
  return new Hono<Env>()
    .get('/workflows/:namespace?', (c) =>
      c.redirect(address('/', { kind: 'Workflow', namespace: c.req.param('namespace') ?? '' })),
    )
    .get('/workflows/:namespace/:name', async (c) => {
      const { namespace, name } = c.req.param();
      const run = await c.var.backend.runs.get({ kind: 'Workflow', namespace, name }).catch(unlessGone);
      return c.redirect(run ? `/runs/${run.uid}` : address('/', { namespace, search: name }));
    })
    .get('/workflow-templates/:namespace/:name', (c) =>
      c.redirect(address('/submit', { kind: 'WorkflowTemplate', ...c.req.param() })),
    )
    .get('/cron-workflows/:namespace?/:name?', (c) => c.redirect('/schedules'));
}

// Upstream moves finished workflows to a database. Here they stay where they are, and the archive is a view of them.
import { Hono } from 'hono';
import type { JsonObject } from '../../manifests/index.ts';
import type { RunSummary } from '../backend.ts';
import { bodyOf } from '../http/body.ts';
import type { Env } from '../http/context.ts';
import { textAt } from '../json.ts';
import { Refusal } from '../refusal.ts';
import { parseSelector } from '../selectors.ts';
import { present } from './present.ts';
import type { Call } from './request.ts';
import { answer } from './response.ts';
import { runFilterOf } from './run-filter.ts';
import { listRuns } from './run-lists.ts';
import { VERBS } from './verbs.ts';

export function archiveRoutes(): Hono<Env> {
  const labelsOf = (c: Call) => c.var.backend.runs.labels(c.req.query('namespace') || undefined);
  const routes = new Hono<Env>()
    .get('/archived-workflows', (c) =>
      c.req.query('name') ? get(c) : listRuns(c, runFilterOf(c, 'Workflow', { onlyFinished: true })),
    )
    .get('/archived-workflows-label-keys', async (c) => c.json({ items: [...(await labelsOf(c)).keys()] }))
    .get('/archived-workflows-label-values', async (c) => {
      const [wanted, ...others] = parseSelector(c.req.query('listOptions.labelSelector'));
      if (wanted?.operator !== 'exists' || others.length > 0)
        throw new Refusal('invalid', 'listOptions.labelSelector must be the key of one label');
      return c.json({ items: [...((await labelsOf(c)).get(wanted.key) ?? [])] });
    })
    .get('/archived-workflows/:uid', get)
    .delete('/archived-workflows/:uid?', async (c) => {
      await c.var.backend.runs.delete(await archived(c, c.req.query()));
      return c.json({});
    });
  for (const verb of ['retry', 'resubmit'] as const) {
    routes.on('PUT', [`/archived-workflows/:uid/${verb}`, `/archived-workflows/${verb}`], async (c) => {
      const [{ backend }, body] = [c.var, await bodyOf(c)];
      return answer(c, await present(backend, await VERBS[verb](backend, await archived(c, body), body)));
    });
  }
  return routes;
}

async function get(c: Call): Promise<Response> {
  return answer(c, await present(c.var.backend, await archived(c, c.req.query())));
}

/** By the uid in the path or, with none, by name. */
async function archived(c: Call, named: JsonObject): Promise<RunSummary> {
  const uid = c.req.param('uid');
  const byName = { kind: 'Workflow', namespace: textAt(named, 'namespace'), name: textAt(named, 'name') } as const;
  const run = await c.var.backend.runs.get(uid ? { uid } : byName);
  if (run.kind === 'Workflow' && run.finishedAt !== undefined) return run;
  throw new Refusal('not-found', `${run.name} is not a finished workflow`);
}

import { Hono } from 'hono';
import { formatTime } from '../../dialect/index.ts';
import type { JsonObject } from '../../manifests/index.ts';
import { bodyOf } from '../http/body.ts';
import type { Env } from '../http/context.ts';
import { withMetadata } from '../json.ts';
import { type RunKind } from '../kinds.ts';
import { manifestOf } from '../manifest.ts';
import { notFound } from '../refusal.ts';
import { fieldPicker } from './fields.ts';
import { streamLogs } from './logs.ts';
import { present, runNamed } from './present.ts';
import { isDryDelete, isDryRun, namespaceOf, resourceIn, type Call } from './request.ts';
import { answer, lint, warnOf } from './response.ts';
import { runFilterOf } from './run-filter.ts';
import { listRuns, watchRuns } from './run-lists.ts';
import { submissionOf } from './submission.ts';
import { VERBS } from './verbs.ts';

/** The stem of each kind's routes, and the field of a request's body that holds it. */
const ROUTES = {
  Workflow: { stem: 'workflow', field: 'workflow' },
  PipelineRun: { stem: 'pipeline-run', field: 'pipelineRun' },
  TaskRun: { stem: 'task-run', field: 'taskRun' },
} as const;

export function runRoutes(kind: RunKind): Hono<Env> {
  const { stem, field } = ROUTES[kind];
  const all = `/${stem}s/:namespace`;
  const routes = new Hono<Env>()
    .get(`${all}?`, (c) => listRuns(c, runFilterOf(c, kind)))
    .get(`/${stem}-events/:namespace?`, (c) => watchRuns(c, kind))
    .post(all, async (c) => {
      const body = await bodyOf(c);
      return start(c, resourceIn(body, field, kind, namespaceOf(c)), isDryRun(body));
    })
    .post(`${all}/submit`, async (c) => {
      const { resource, dryRun } = await submissionOf(c, kind);
      return start(c, resource, dryRun);
    })
    .post(`${all}/lint`, async (c) => lint(c, resourceIn(await bodyOf(c), field, kind, namespaceOf(c))))
    .get(`${all}/:name`, async (c) => {
      const uid = c.req.query('uid');
      const run = await (uid ? c.var.backend.runs.get({ uid }) : runNamed(c, kind));
      if (run.kind !== kind || run.namespace !== namespaceOf(c)) throw notFound(kind, c.req.param('name'));
      return answer(c, fieldPicker(c.req.query('fields'))(await present(c.var.backend, run)));
    })
    .delete(`${all}/:name`, async (c) => {
      const run = await runNamed(c, kind);
      if (!isDryDelete(c)) await c.var.backend.runs.delete(run);
      return c.json({});
    })
    .get(`${all}/:name/log`, async (c) => streamLogs(c, await runNamed(c, kind), c.req.query('podName')))
    .get(`${all}/:name/:pod/log`, async (c) => streamLogs(c, await runNamed(c, kind), c.req.param('pod')));
  for (const [name, verb] of Object.entries(VERBS)) {
    routes.put(`${all}/:name/${name}`, async (c) => {
      const { backend } = c.var;
      return answer(c, await present(backend, await verb(backend, await runNamed(c, kind), await bodyOf(c))));
    });
  }
  return routes;
}

async function start(c: Call, resource: JsonObject, dryRun: boolean): Promise<Response> {
  const { backend } = c.var;
  const { run, warnings } = await backend.runs.submit(namespaceOf(c), manifestOf(resource), { dryRun });
  warnOf(c, warnings);
  if (!dryRun) return answer(c, await present(backend, run));
  const { name, namespace, uid, createdAt } = run;
  return answer(c, withMetadata(resource, { name, namespace, uid, creationTimestamp: formatTime(createdAt) }));
}

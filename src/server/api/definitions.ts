import { Hono } from 'hono';
import type { JsonObject } from '../../manifests/index.ts';
import type { Definition } from '../backend.ts';
import { suspendSchedule } from '../definitions.ts';
import { bodyOf } from '../http/body.ts';
import type { Env } from '../http/context.ts';
import { objectAt, textAt, withMetadata } from '../json.ts';
import { isNamespaced, type DefinitionKind } from '../kinds.ts';
import { Refusal } from '../refusal.ts';
import { matches, parseSelector } from '../selectors.ts';
import { isDryDelete, isDryRun, namespaceOf, pageOf, resourceIn, type Call } from './request.ts';
import { answer, lint } from './response.ts';

/** Each kind's path, and the field of a request's body that holds it. */
const ROUTES: readonly (readonly [DefinitionKind, path: string, field: string])[] = [
  ['WorkflowTemplate', 'workflow-templates', 'template'],
  ['ClusterWorkflowTemplate', 'cluster-workflow-templates', 'template'],
  ['CronWorkflow', 'cron-workflows', 'cronWorkflow'],
  ['WorkflowEventBinding', 'workflow-event-bindings', 'workflowEventBinding'],
  ['Pipeline', 'pipelines', 'pipeline'],
  ['Task', 'tasks', 'task'],
  ['StepAction', 'step-actions', 'stepAction'],
];

export function definitionRoutes(): Hono<Env> {
  const routes = new Hono<Env>();
  for (const [kind, path, field] of ROUTES) {
    const all = isNamespaced(kind) ? `/${path}/:namespace` : `/${path}`;
    const given = (c: Call, body: JsonObject) => resourceIn(body, field, kind, namespaceOf(c));
    routes
      .get(isNamespaced(kind) ? `${all}?` : all, (c) => list(c, kind))
      .post(all, async (c) => {
        const body = await bodyOf(c);
        if (isDryRun(body)) return lint(c, given(c, body));
        return answer(c, (await c.var.backend.definitions.create(kind, namespaceOf(c), given(c, body))).resource);
      })
      .post(`${all}/lint`, async (c) => lint(c, given(c, await bodyOf(c))))
      .get(`${all}/:name`, async (c) => answer(c, (await named(c, kind)).resource))
      // Argo's client puts the name only in the resource.
      .put(`${all}/:name?`, async (c: Call) => {
        const resource = given(c, await bodyOf(c));
        const own = textAt(objectAt(resource, 'metadata'), 'name');
        const name = c.req.param('name') ?? own;
        if (own !== '' && own !== name)
          throw new Refusal('invalid', `the ${kind} is named "${own}", but was sent to "${name}"`);
        const { definitions } = c.var.backend;
        return answer(
          c,
          (await definitions.update(kind, namespaceOf(c), name, withMetadata(resource, { name }))).resource,
        );
      })
      .delete(`${all}/:name`, async (c) => {
        const { namespace, name } = await named(c, kind);
        if (!isDryDelete(c)) await c.var.backend.definitions.delete(kind, namespace, name);
        return c.json({});
      });
  }
  return routes.put('/cron-workflows/:namespace/:name/:verb{suspend|resume}', async (c) => {
    const { verb, ...schedule } = c.req.param();
    return answer(c, (await suspendSchedule(c.var.backend.definitions, schedule, verb === 'suspend')).resource);
  });
}

function named(c: Call, kind: DefinitionKind): Promise<Definition> {
  return c.var.backend.definitions.get(kind, namespaceOf(c), c.req.param('name') ?? '');
}

async function list(c: Call, kind: DefinitionKind): Promise<Response> {
  const fields = parseSelector(c.req.query('listOptions.fieldSelector'));
  const unknown = fields.find(({ key }) => key !== 'metadata.name' && key !== 'metadata.namespace');
  if (unknown)
    throw new Refusal('invalid', `"${unknown.key}" can't be selected by; use metadata.name or metadata.namespace`);
  const filter = {
    namespace: namespaceOf(c) || undefined,
    labels: parseSelector(c.req.query('listOptions.labelSelector')),
  };
  const { items, next } = await c.var.backend.definitions.list(kind, filter, pageOf(c));
  const part = c.req.query('namePattern') ?? '';
  const wanted = items.filter(
    ({ name, namespace }) =>
      name.includes(part) && matches(fields, { 'metadata.name': name, 'metadata.namespace': namespace }),
  );
  return answer(c, { metadata: { continue: next }, items: wanted.map(({ resource }) => resource) });
}

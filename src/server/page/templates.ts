import { Hono } from 'hono';
import type { Backend, Definition } from '../backend.ts';
import { baseOf, suspendSchedule } from '../definitions.ts';
import { bodyOf } from '../http/body.ts';
import type { Env } from '../http/context.ts';
import { flagAt } from '../json.ts';
import { isDefinitionKind, type DefinitionKind } from '../kinds.ts';
import { Refusal } from '../refusal.ts';
import { scheduleOf, templateOf } from './template.ts';

const TEMPLATE_KINDS = ['WorkflowTemplate', 'ClusterWorkflowTemplate', 'Pipeline', 'Task'] as const;

export function templateRoutes(): Hono<Env> {
  return new Hono<Env>()
    .get('/templates', async (c) => {
      const all = await definitionsOf(c.var.backend, TEMPLATE_KINDS, c.req.query('namespace'));
      return c.json(all.map((definition) => templateOf(definition)));
    })
    .get('/schedules', async (c) => {
      const all = await definitionsOf(c.var.backend, ['CronWorkflow'], c.req.query('namespace'));
      return c.json(
        await Promise.all(all.map(async (cron) => ({ ...templateOf(cron), schedule: await scheduleOf(cron) }))),
      );
    })
    .get('/template', async (c) => {
      const { kind = '', namespace = '', name = '' } = c.req.query();
      const definition = await definitionNamed(c.var.backend, kind, namespace, name);
      return c.json(templateOf(definition, await baseOf(c.var.backend.definitions, definition)));
    })
    .post('/schedules/:namespace/:name', async (c) => {
      await suspendSchedule(c.var.backend.definitions, c.req.param(), flagAt(await bodyOf(c), 'suspended'));
      return c.json({});
    });
}

export function definitionNamed(
  { definitions }: Backend,
  kind: string,
  namespace: string,
  name: string,
): Promise<Definition> {
  if (!isDefinitionKind(kind)) throw new Refusal('not-found', `"${kind}" is not a kind of template`);
  return definitions.get(kind, namespace, name);
}

/** A caller may be allowed some kinds and not others, and a cluster may lack some. */
async function definitionsOf(
  { definitions }: Backend,
  kinds: readonly DefinitionKind[],
  namespace: string | undefined,
): Promise<Definition[]> {
  const lists = await Promise.allSettled(kinds.map((kind) => definitions.list(kind, { namespace })));
  const failures = lists.filter((list) => list.status === 'rejected');
  const failure =
    failures.length === lists.length ? failures[0] : failures.find(({ reason }) => !(reason instanceof Refusal));
  if (failure) throw failure.reason;
  const all = lists.flatMap((list) => (list.status === 'fulfilled' ? list.value.items : []));
  return all.sort((a, b) => a.name.localeCompare(b.name));
}

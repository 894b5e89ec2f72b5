import { Hono } from 'hono';
import { isSuspended } from '../../engine/approvals.ts';
import type { Signal } from '../../kernel/index.ts';
import { releasing } from '../approvals.ts';
import type { RunBackend, RunSummary } from '../backend.ts';
import { bodyOf } from '../http/body.ts';
import type { Env } from '../http/context.ts';
import { valuesIn } from '../json.ts';
import { Refusal } from '../refusal.ts';
import { headOf } from './run-head.ts';

/** Gives the run to look at next, if that is another. */
type Action = (runs: RunBackend, run: RunSummary) => Promise<RunSummary | void>;

const signalling =
  (...signals: Signal[]): Action =>
  (runs, run) =>
    runs.signal(run, signals);

const ACTIONS = new Map<string, Action>([
  ['suspend', signalling({ kind: 'suspend' })],
  // Neither of these two answers an approval by the way.
  ['resume', signalling({ kind: 'resume', runOnly: true })],
  ['continue', signalling()],
  ['stop', signalling({ kind: 'stop' })],
  ['terminate', signalling({ kind: 'terminate' })],
  ['retry', (runs, run) => runs.retry(run)],
  ['resubmit', (runs, run) => runs.resubmit(run)],
  ['delete', (runs, run) => runs.delete(run)],
]);

export function actionRoutes(): Hono<Env> {
  return new Hono<Env>()
    .post('/:uid/:verb', async (c) => {
      const { runs } = c.var.backend;
      const action = ACTIONS.get(c.req.param('verb'));
      if (!action) return c.notFound();
      const run = await runs.get({ uid: c.req.param('uid') });
      return c.json(headOf((await action(runs, run)) ?? run));
    })
    .post('/:uid/nodes/:key/resume', async (c) => {
      const { runs } = c.var.backend;
      const run = await runs.get({ uid: c.req.param('uid') });
      const node = (await runs.open(run)).history.nodes.get(c.req.param('key'));
      if (!node || !isSuspended(node)) throw new Refusal('wrong-state', 'that node is not suspended');
      const values = [...valuesIn(await bodyOf(c))].map(([name, value]) => ({ name, value }));
      await runs.signal(run, [releasing(node, values)]);
      return c.json(headOf(run));
    });
}

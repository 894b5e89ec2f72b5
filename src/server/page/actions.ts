import { Hono } from 'hono';
import type { NamedValue, NodeRecord, Signal } from '../../kernel/index.ts';
import type { RunBackend, RunSummary } from '../backend.ts';
import type { Env } from '../http/context.ts';
import { Refusal } from '../refusal.ts';
import { bodyOf, valuesIn } from '../http/body.ts';
import { stateOf } from './rows.ts';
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
      if (!node || stateOf(node) !== 'suspended') throw new Refusal('wrong-state', 'that node is not suspended');
      await runs.signal(run, [{ kind: 'resume', node: node.key, values: answersFor(node, valuesIn(await bodyOf(c))) }]);
      return c.json(headOf(run));
    });
}

function answersFor({ waiting }: NodeRecord, given: ReadonlyMap<string, string>): NamedValue[] {
  const wants = waiting?.wants ?? [];
  const stray = [...given.keys()].find((name) => !wants.some((want) => want.name === name));
  if (stray !== undefined) throw new Refusal('invalid', `the node takes no value named "${stray}"`);
  return wants.flatMap(({ name, required, choices }) => {
    const value = given.get(name);
    if (value === undefined && required) throw new Refusal('invalid', `"${name}" needs a value`);
    if (value !== undefined && choices && !choices.includes(value))
      throw new Refusal('invalid', `"${name}" can't be "${value}"; choose from ${choices.join(', ')}`);
    return value === undefined ? [] : { name, value };
  });
}

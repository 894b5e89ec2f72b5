import type { Outcome, Scope } from '../../../kernel/index.ts';
import { conditionCallsOf, type TaskSite } from '../../bind/pipeline-task.ts';
import type { RunEnding } from '../../journal.ts';
import { childIdentity, type Identity } from '../../names.ts';
import { runTask } from '../task/task-run.ts';

/** Gives the first Condition that did not hold, as skipped, or that could not be checked. */
export async function runConditions(
  scope: Scope,
  site: TaskSite,
  parent: { readonly identity: Identity; readonly prefix: string },
) {
  const outcomes = await Promise.all(
    conditionCallsOf(site).map((call, index) => {
      const name = `${call.definition.resource.name?.value}-${index}`;
      const identity = childIdentity(parent.identity, `-${site.task.name.value}-${name}`);
      const prefix = `${parent.prefix}${site.task.name.value}/${name}/`;
      return scope.node(
        { segment: `condition:${index}`, name: `${site.task.name.value}, condition ${name}`, kind: 'Condition' },
        async (own): Promise<Outcome<RunEnding>> => {
          const outcome = await runTask(own, { ...call, identity }, prefix, site.pipeline.setup);
          return outcome.result.reason === 'StepFailed'
            ? { ...outcome, phase: 'skipped', message: 'it does not hold, so the task is skipped' }
            : outcome;
        },
      );
    }),
  );
  return (
    outcomes.find(({ phase }) => phase === 'failed' || phase === 'error') ??
    outcomes.find(({ phase }) => phase === 'skipped')
  );
}

import {
  CRON_LABEL,
  Scheduler,
  SubmissionRefused,
  type CronWorkflow,
  type ScheduleHost,
} from '../../schedule/index.ts';
import type { Store } from '../../store/index.ts';
import { errorMessage } from '../../system/index.ts';
import type { Definition, RunBackend, RunFilter } from '../backend.ts';
import { manifestOf } from '../manifest.ts';
import { isRefused, Refusal } from '../refusal.ts';
import type { LocalDefinitions } from './definitions.ts';
import type { Log } from './setup.ts';
import { SUBMITTED } from './takeover.ts';

/** Fires the stored CronWorkflows. Gives how to stop. */
export async function followSchedules(
  store: Store,
  runs: RunBackend,
  definitions: LocalDefinitions,
  log: Log,
): Promise<() => Promise<void>> {
  const host = hostOf(store, runs, log);
  const scheduler = new Scheduler(host);
  let hasSchedules = false;
  const follow = (cron: CronWorkflow) => {
    hasSchedules = true;
    scheduler.set(cron);
  };
  definitions.onChange = async (definition, isDeleted) => {
    if (definition.kind !== 'CronWorkflow') return;
    const cron = cronOf(definition);
    if (!isDeleted) return follow(cron);
    scheduler.remove(cron.metadata);
    // On a cluster its workflows go with it, by their owner references.
    await scheduler.settled();
    await Promise.all((await host.workflowsOf(cron)).map((workflow) => host.delete(cron, workflow)));
  };
  const stopListening = store.changes.listen(
    (id, removed) => {
      if (!hasSchedules) return;
      const run = removed ?? store.listing.withId(id);
      const name = run?.labels[CRON_LABEL];
      if (run && name !== undefined && (removed || run.phase !== null))
        scheduler.refresh({ namespace: run.namespace, name });
    },
    (error) => log.error({ reason: errorMessage(error) }, "changes to runs can't be read"),
  );
  for (const definition of (await definitions.list('CronWorkflow', {})).items) follow(cronOf(definition));
  return () => {
    stopListening();
    return scheduler.stop();
  };
}

/** It was checked against the schema when it was stored. */
function cronOf({ resource }: Definition): CronWorkflow {
  return resource as unknown as CronWorkflow;
}

function hostOf(store: Store, runs: RunBackend, log: Log): ScheduleHost {
  const unlessOver = (error: unknown) => {
    if (!isRefused(error, 'not-found', 'wrong-state')) throw error;
  };
  return {
    async workflowsOf({ metadata: { name, namespace } }) {
      const filter: RunFilter = {
        namespace,
        kinds: ['Workflow'],
        labels: [{ key: CRON_LABEL, operator: 'in', values: [name] }],
      };
      // `windlass run` gives the same label to what it starts from a file, and that is none of the schedule's business.
      const own = (await runs.list(filter)).items.filter(({ uid }) => store.listing.withUid(uid)?.owner === SUBMITTED);
      return own.map(({ name, uid, state, finishedAt }) => ({
        name,
        uid,
        end: finishedAt === undefined ? undefined : { succeeded: state === 'succeeded', at: finishedAt },
      }));
    },
    async submit({ metadata }, workflow) {
      try {
        return (await runs.submit(metadata.namespace, manifestOf(workflow))).run.uid;
      } catch (error) {
        if (!(error instanceof Refusal) || error.reason === 'unavailable') throw error;
        if (error.reason === 'exists') return undefined;
        throw new SubmissionRefused(error.message);
      }
    },
    terminate: (_, { uid }) =>
      runs
        .get({ uid })
        .then((run) => runs.signal(run, [{ kind: 'terminate' }]))
        .catch(unlessOver),
    delete: (_, { uid }) =>
      runs
        .get({ uid })
        .then((run) => runs.delete(run))
        .catch(unlessOver),
    async save({ metadata: { name, namespace, uid } }, status, annotations) {
      const stored = store.definitions.get({ kind: 'CronWorkflow', namespace, name });
      if (stored?.uid !== uid) return;
      const before = JSON.parse(stored.status ?? '{}') as { annotations?: object };
      store.definitions.setStatus(
        stored,
        JSON.stringify({ status, annotations: { ...before.annotations, ...annotations } }),
      );
    },
    onError: ({ metadata: { name, namespace } }, error) =>
      log.error({ cronWorkflow: name, namespace }, errorMessage(error)),
  };
}

import { LockTable } from '../engine/lock-table.ts';
import { inform, isNotFound, type KubeObject } from '../kubernetes/index.ts';
import { Scheduler, type CronWorkflow } from '../schedule/index.ts';
import { errorMessage } from '../system/index.ts';
import { CRON_WORKFLOWS, scheduleHost } from './cron.ts';
import { isOfInstance, WORKFLOW } from './kinds/argo.ts';
import type { ControlledKind } from './kinds/kind.ts';
import { PIPELINE_RUN, TASK_RUN } from './kinds/tekton.ts';
import { summaryOf, type Summary } from './runs/summary.ts';
import { RunTable } from './runs/table.ts';
import { followSemaphoreSizes } from './semaphore-sizes.ts';
import type { Term } from './settings.ts';
import { warnOfUpstreamSettings } from './upstream-settings.ts';

/** Each object may be a megabyte, and a page is in memory whole. */
const PAGE_SIZE = 20;

/** All that the leader does. It resolves once the term is over and nothing of it is still going. */
export async function watchAndRun(term: Term): Promise<void> {
  const { client, settings, signal, log, metrics } = term;
  const places = settings.namespaces.length > 0 ? settings.namespaces : [undefined];
  const locks = new LockTable();
  const runs = new RunTable(term, locks);
  const scheduler = new Scheduler(scheduleHost(term));
  const onErrorIn = (plural: string, namespace: string | undefined) => {
    let wasMissing = false;
    return (error: unknown) => {
      // A cluster may have only one project's definitions.
      if (wasMissing && isNotFound(error)) return;
      wasMissing = isNotFound(error);
      metrics.watchErrors.inc();
      log.warn({ resource: plural, namespace, error: errorMessage(error) }, 'a watch failed, and will be tried again');
    };
  };

  const watchRuns = (kind: ControlledKind, namespace: string | undefined) => {
    const tellCron = ({ cron, metadata }: Summary) =>
      cron && scheduler.refresh({ namespace: metadata.namespace ?? '', name: cron });
    const summarize = (object: KubeObject) => summaryOf(kind, object, settings.instanceId);
    const resources = client.resources(kind.type, namespace);
    const pages: typeof resources.pages = (options) => resources.pages({ ...options, query: { limit: PAGE_SIZE } });
    const informer = inform(
      { ...resources, pages },
      {
        signal,
        trim: summarize,
        onChange({ metadata }, before) {
          const [now, earlier] = [
            informer.get(metadata.namespace, metadata.name) as Summary,
            before as Summary | undefined,
          ];
          runs.onChange(kind, now, earlier);
          if (!earlier || earlier.end?.at !== now.end?.at) tellCron(now);
        },
        onDelete(last) {
          runs.onDelete(last as Summary);
          tellCron(last as Summary);
        },
        onError: onErrorIn(kind.type.plural, namespace),
      },
    );
    return informer.synced;
  };

  for (const namespace of places) {
    for (const kind of [PIPELINE_RUN, TASK_RUN]) void watchRuns(kind, namespace);
    inform(client.resources<KubeObject & CronWorkflow>(CRON_WORKFLOWS, namespace), {
      signal,
      onChange(cron) {
        if (isOfInstance(cron, settings.instanceId) && !cron.metadata.deletionTimestamp) scheduler.set(cron);
        else scheduler.remove(cron.metadata);
      },
      onDelete: ({ metadata }) => scheduler.remove(metadata),
      onError: onErrorIn(CRON_WORKFLOWS.plural, namespace),
    });
  }
  const warned = warnOfUpstreamSettings(term);
  await Promise.all(places.map((namespace) => watchRuns(WORKFLOW, namespace)));
  await runs.openLocks();
  await followSemaphoreSizes(term, locks);
  await Promise.all([scheduler.stop(), runs.close(), warned]);
}

import { ApiError, isAlreadyThere, isConflict, isNotFound } from '../kubernetes/index.ts';
import { CRON_LABEL, SubmissionRefused, type CronWorkflow, type ScheduleHost } from '../schedule/index.ts';
import { errorMessage } from '../system/index.ts';
import { WORKFLOW } from './kinds/argo.ts';
import type { RunObject } from './kinds/kind.ts';
import type { Term } from './settings.ts';

export const CRON_WORKFLOWS = { apiVersion: WORKFLOW.type.apiVersion, plural: 'cronworkflows' };

function unlessGone(error: unknown): void {
  if (!isNotFound(error) && !isConflict(error)) throw error;
}

/** The scheduler's hands in the cluster. */
export function scheduleHost({ client, signal, log }: Term): ScheduleHost {
  const workflows = ({ metadata }: CronWorkflow) => client.resources<RunObject>(WORKFLOW.type, metadata.namespace);
  return {
    async workflowsOf(cron) {
      const found = [];
      const selection = { labelSelector: `${CRON_LABEL}=${cron.metadata.name}`, query: { limit: 20 }, signal };
      for await (const { items } of workflows(cron).pages(selection)) {
        for (const workflow of items) {
          const { name, uid, deletionTimestamp } = workflow.metadata;
          const { end } = WORKFLOW.standingOf(workflow);
          if (!deletionTimestamp || !end) found.push({ name, uid, end });
        }
      }
      return found;
    },
    async submit(cron, workflow) {
      try {
        return (await workflows(cron).create(workflow, { signal })).metadata.uid;
      } catch (error) {
        if (isAlreadyThere(error)) return undefined;
        const isRefusal = error instanceof ApiError && [400, 403, 422].includes(error.status);
        throw isRefusal ? new SubmissionRefused(error.message) : error;
      }
    },
    async terminate(cron, { name, uid }) {
      await workflows(cron)
        .patch(name, { metadata: { uid }, spec: { shutdown: 'Terminate' } }, { signal })
        .catch(unlessGone);
    },
    async delete(cron, { name, uid }) {
      await workflows(cron).delete(name, { uid, signal }).catch(unlessGone);
    },
    async save({ metadata: { name, namespace, uid } }, status, annotations) {
      const patch = { metadata: { uid, annotations }, status };
      await client.resources(CRON_WORKFLOWS, namespace).patch(name, patch, { signal }).catch(unlessGone);
    },
    onError({ metadata: { name, namespace } }, error) {
      if (!signal.aborted)
        log.error({ kind: 'CronWorkflow', namespace, name, error: errorMessage(error) }, 'the schedule is held up');
    },
  };
}

import { formatTime } from '../dialect/index.ts';
import type { JsonObject } from '../manifests/index.ts';
import type { CronWorkflow } from './host.ts';

export const API_VERSION = 'argoproj.io/v1alpha1';
const PREFIX = 'workflows.argoproj.io';
export const CRON_LABEL = `${PREFIX}/cron-workflow`;

const INHERITED_LABELS = ['creator', 'creator-email', 'creator-preferred-username', 'controller-instanceid'].map(
  (name) => `${PREFIX}/${name}`,
);

/** The time is in the name, so no start is made twice, whoever makes it. */
export function scheduledName(cron: CronWorkflow, time: number): string {
  return `${cron.metadata.name}-${Math.floor(time / 1000)}`;
}

/** The Workflow that is due at a time or, with `byHand`, one that a person asks for now. */
export function workflowOf(cron: CronWorkflow, time: number, { byHand = false } = {}): JsonObject {
  const { name, namespace, uid, labels = {} } = cron.metadata;
  const own = cron.spec?.workflowMetadata as
    { labels?: JsonObject; annotations?: JsonObject; finalizers?: string[] } | undefined;
  const inherited = Object.entries(labels).filter(([key]) => INHERITED_LABELS.includes(key));
  return {
    apiVersion: API_VERSION,
    kind: 'Workflow',
    metadata: {
      ...(byHand ? { generateName: `${name}-` } : { name: scheduledName(cron, time) }),
      namespace,
      labels: { ...Object.fromEntries(inherited), ...own?.labels, [CRON_LABEL]: name },
      annotations: { [`${PREFIX}/scheduled-time`]: formatTime(time), ...own?.annotations },
      finalizers: own?.finalizers,
      ownerReferences: [
        { apiVersion: API_VERSION, kind: 'CronWorkflow', name, uid, controller: true, blockOwnerDeletion: true },
      ],
    },
    spec: cron.spec?.workflowSpec,
  };
}

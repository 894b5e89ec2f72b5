import type { KubeObject } from '../../kubernetes/index.ts';
import { CRON_LABEL } from '../../schedule/index.ts';
import type { ControlledKind, RunObject, Standing } from '../kinds/kind.ts';
import { ARTIFACT_FINALIZER, EXPIRES_AT, NODE_LABEL, RETRY, RUN_LABEL, UNSETTLED } from '../names.ts';

/** All that is kept in memory of a run's object. A cluster may hold tens of thousands, most of them finished. */
export interface Summary extends KubeObject, Standing {
  readonly isOurs: boolean;
  readonly isUnsettled: boolean;
  /** It has ended, but an annotation asks for more, so `end` is left out. */
  readonly wantsRetry: boolean;
  /** Its deletion waits for its artifacts to be removed. */
  readonly hasFinalizer: boolean;
  readonly expiresAt?: number;
  /** For the object that shows a node of another run. */
  readonly partOf?: { readonly uid: string; readonly key: string };
  readonly cron?: string;
}

export function summaryOf(kind: ControlledKind, object: RunObject, instanceId: string | undefined): Summary {
  const { name, namespace, uid, resourceVersion, creationTimestamp, deletionTimestamp } = object.metadata;
  const { labels = {}, annotations = {}, finalizers = [] } = object.metadata;
  const [run, key] = [labels[RUN_LABEL], labels[NODE_LABEL]];
  const isOurs = kind.isOurs(object, instanceId);
  const [standing, isUnsettled] = [kind.standingOf(object), annotations[UNSETTLED] === uid];
  const wantsRetry =
    annotations[RETRY] !== undefined && standing.end !== undefined && !isUnsettled && !deletionTimestamp;
  return {
    apiVersion: kind.type.apiVersion,
    kind: kind.kind,
    metadata: { name, namespace, uid, resourceVersion, creationTimestamp, deletionTimestamp },
    ...standing,
    end: wantsRetry ? undefined : standing.end,
    isOurs,
    isUnsettled,
    wantsRetry,
    hasFinalizer: finalizers.includes(ARTIFACT_FINALIZER),
    expiresAt: Date.parse(annotations[EXPIRES_AT] ?? '') || undefined,
    partOf: !isOurs && run !== undefined && key !== undefined ? { uid: run, key } : undefined,
    cron: labels[CRON_LABEL],
  };
}

export function needsWork(summary: Summary): boolean {
  if (!summary.isOurs) return false;
  if (summary.metadata.deletionTimestamp) return summary.hasFinalizer;
  return summary.isUnsettled || !summary.end;
}

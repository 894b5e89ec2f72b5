import { PODS, type KubeObject } from '../../kubernetes/index.ts';
import { pollUntil } from '../../system/index.ts';
import { RUN_LABEL } from '../names.ts';
import type { Term } from '../settings.ts';

/** A pod on a node that is lost never goes, and mustn't keep a lock for ever. */
const PATIENCE_MS = 120_000;

/** Deletes those of a run's pods that haven't ended, and waits until they are gone. */
export async function endPods({ client }: Term, { metadata }: KubeObject, signal: AbortSignal): Promise<void> {
  const pods = client.resources(PODS, metadata.namespace);
  const fieldSelector = 'status.phase!=Succeeded,status.phase!=Failed';
  const selection = { labelSelector: `${RUN_LABEL}=${metadata.uid}`, fieldSelector, signal };
  await pods.deleteAll(selection);
  const areGone = async () => (await pods.list({ ...selection, metadataOnly: true })).length === 0;
  await pollUntil(areGone, { everyMs: 500, patienceMs: PATIENCE_MS, signal });
}

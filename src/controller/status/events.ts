import { randomBytes } from 'node:crypto';
import { formatTime } from '../../dialect/index.ts';
import { EVENTS, type KubeObject } from '../../kubernetes/index.ts';
import { errorMessage } from '../../system/index.ts';
import type { RunEvent } from '../kinds/kind.ts';
import { MANAGED_BY } from '../names.ts';
import type { Term } from '../settings.ts';

const LONGEST_MESSAGE = 1024;

/** Nothing waits for an event, and one that can't be recorded is lost. */
export function recordEvent(
  { client, log, signal }: Term,
  about: KubeObject,
  { type, reason, message }: RunEvent,
): void {
  const { apiVersion, kind, metadata } = about;
  const { name, namespace, uid } = metadata;
  const now = formatTime(Date.now());
  const event = {
    metadata: { name: `${name.slice(0, 200)}.${Date.now().toString(16)}${randomBytes(3).toString('hex')}` },
    involvedObject: { apiVersion, kind, name, namespace, uid },
    type,
    reason,
    message: message.slice(0, LONGEST_MESSAGE),
    source: { component: 'windlass' },
    reportingComponent: MANAGED_BY,
    firstTimestamp: now,
    lastTimestamp: now,
    count: 1,
  };
  client
    .resources(EVENTS, namespace)
    .create(event, { signal, patienceMs: 0 })
    .catch((error: unknown) => log.debug({ namespace, name, error: errorMessage(error) }, 'an event was lost'));
}

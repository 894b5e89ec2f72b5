import { formatTime, type Origin } from '../../dialect/index.ts';
import type { NodeRecord } from '../../kernel/index.ts';
import type { JsonObject } from '../../manifests/index.ts';
import { endingOf } from '../journal.ts';

/** The `Succeeded` condition and the times. `reason` is for a run that hasn't ended, and `message` for any that has none. */
export function conditionOf(node: NodeRecord, reason: string, message: string): JsonObject {
  const { outcome, startedAt, finishedAt } = node;
  const condition = {
    type: 'Succeeded',
    status: outcome ? (outcome.phase === 'succeeded' ? 'True' : 'False') : 'Unknown',
    reason: endingOf(node)?.reason ?? reason,
    message: outcome?.message ?? message,
    lastTransitionTime: formatTime(finishedAt ?? startedAt),
  };
  return { conditions: [condition], startTime: formatTime(startedAt), completionTime: timeOf(finishedAt) };
}

export function timeOf(time: number | undefined): string | undefined {
  return time === undefined ? undefined : formatTime(time);
}

export function provenanceOf(origin: Origin | undefined): JsonObject | undefined {
  return origin && { refSource: origin };
}

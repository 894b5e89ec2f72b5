// `argo retry` asks for a retry by writing a finished Workflow's status back to `Running`. An annotation does it for
// any kind of run, needs no right to the status, and can name more nodes to run again.
import { isDeepStrictEqual } from 'node:util';
import type { RunIdentity } from '../../dialect/index.ts';
import { UsageError } from '../../engine/errors.ts';
import type { RetryChoices } from '../../engine/retry-decision.ts';
import { listAt, textAt, valueAt } from '../../manifests/index.ts';
import { tryParseJson } from '../../text/index.ts';
import { describeFaults } from '../input/faults.ts';
import type { Loaded } from '../input/load.ts';
import type { Pins } from '../input/pins.ts';
import { historyOf } from '../journal/history.ts';
import type { Commit, StoredJournal } from '../journal/segments.ts';
import type { RunObject } from '../kinds/kind.ts';
import { EXPIRES_AT, RETRY, UNSETTLED } from '../names.ts';
import type { ObjectWriter } from '../status/writer.ts';
import type { Summary } from './summary.ts';

/** The controller itself never leaves a run so: it shows the end before it takes the mark off. */
export function asksForRetry(summary: Summary, stored: StoredJournal): boolean {
  if ((summary.kind !== 'Workflow' && !summary.wantsRetry) || !summary.hasBegun || summary.end || summary.isUnsettled)
    return false;
  return !summary.metadata.deletionTimestamp && historyOf(stored).root?.outcome !== undefined;
}

interface Retried {
  readonly identity: RunIdentity;
  readonly object: RunObject;
  readonly stored: StoredJournal;
  readonly pinned: Pins;
  readonly before: Loaded;
  readonly load: (pinned: Pins) => Promise<Loaded>;
}

/** The commit that opens the next generation, with the spec as it is now. There is none if nothing is to run again. */
export async function retryOf({
  identity,
  object,
  stored,
  pinned,
  before,
  load,
}: Retried): Promise<{ commit?: Commit; invalid?: Loaded }> {
  const run = { ...pinned.run, spec: object.spec };
  const isEdited = !isDeepStrictEqual(valueAt(pinned.run, 'spec'), object.spec);
  const after = isEdited ? await load({ ...pinned, run }) : undefined;
  if (!before.prepared || (after && !after.prepared)) return { invalid: after ?? before };
  const { decideRetry } = await import('../../engine/retry-decision.ts');
  const plan = await decideRetry(
    { identity, history: historyOf(stored), before: before.prepared, after: after?.prepared },
    choicesIn(object),
  ).catch((error: unknown) => {
    // Choices that make no sense would make none the next time either.
    if (!(error instanceof UsageError)) throw error;
  });
  return { commit: plan ? { events: plan.events, pins: after && { run, objects: after.pins.objects } } : undefined };
}

/** Call once the retry is in the journal. The mark takes the request's place, so a restart goes on with the run. */
export async function acknowledgeRetry(writer: ObjectWriter, { prepared, diagnostics }: Loaded): Promise<void> {
  const marks = prepared && { [UNSETTLED]: writer.object.metadata.uid, [EXPIRES_AT]: null };
  if (!prepared) writer.warn('RetryRefused', describeFaults(diagnostics));
  await writer.setMetadata({ annotations: { ...marks, [RETRY]: null } });
}

function choicesIn({ metadata }: RunObject): RetryChoices {
  const choices = tryParseJson(metadata.annotations?.[RETRY] ?? '');
  const restart = listAt(choices, 'restart').filter((key) => typeof key === 'string');
  return {
    from: ({ nodes }) => restart.filter((key) => nodes.has(key)),
    restartSuccessful: valueAt(choices, 'restartSuccessful') === true,
    nodeFieldSelector: textAt(choices, 'nodeFieldSelector'),
  };
}

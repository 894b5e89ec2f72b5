import type { RunReference, RunSummary } from '../../server/backend.ts';
import { isRefused, notFound, Refusal } from '../../server/refusal.ts';
import { pause } from '../../system/index.ts';
import type { RunObject } from '../kinds/kind.ts';
import type { Caller } from './caller.ts';
import { listHeads } from './listing.ts';
import { refuse } from './refusals.ts';
import { kindOf } from './summaries.ts';

/** After this the answer is given anyway: the request stands, and is honoured when there is a leader. */
export const HEARING_MS = 10_000;

/** Reads a run's object as the caller. This is what entitles them to its journal. */
export async function readRun(caller: Caller, run: Pick<RunSummary, 'kind' | 'namespace' | 'name' | 'uid'>) {
  const object = await caller.objects<RunObject>(kindOf(run), run.namespace).get(run.name).catch(refuse);
  if (object.metadata.uid !== run.uid) throw notFound(kindOf(run), run.name);
  return object;
}

export async function findRun(caller: Caller, reference: RunReference): Promise<RunObject> {
  if (!('uid' in reference)) {
    const { kind = 'Workflow', namespace, name } = reference;
    return caller.objects<RunObject>(kind, namespace).get(name).catch(refuse);
  }
  const { uid } = reference;
  try {
    const address = caller.directory.addressOf(uid) ?? (await listHeads(caller, { uid }))[0]?.head;
    if (address) return await readRun(caller, { ...address, uid });
  } catch (error) {
    // Kubernetes' refusal would name a run of which the caller knew only the uid.
    if (!isRefused(error, 'forbidden', 'not-found')) throw error;
  }
  throw new Refusal('not-found', `the run with the uid "${uid}" was not found`);
}

/** The run once the leader has done something to it, or as it is when that has taken too long. */
export async function until(
  caller: Caller,
  run: RunSummary,
  holds: (object: RunObject) => boolean,
): Promise<RunObject> {
  const patience = AbortSignal.timeout(HEARING_MS);
  for (let waitMs = 40; ; waitMs = Math.min(waitMs * 1.5, 1000)) {
    await pause(waitMs, patience);
    const object = await readRun(caller, run);
    if (holds(object) || patience.aborted) return object;
  }
}

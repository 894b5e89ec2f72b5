import type { RunReference, RunSummary } from '../../server/backend.ts';
import { notFound, Refusal } from '../../server/refusal.ts';
import type { RunObject } from '../kinds/kind.ts';
import type { Caller } from './caller.ts';
import { listHeads } from './listing.ts';
import { isRefused, refuse } from './refusals.ts';
import { kindOf } from './summaries.ts';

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

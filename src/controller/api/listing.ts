// Kubernetes lists by name, and runs are shown by age. So all their metadata is listed, and only a page's runs are read.
import type { KubeObject, Resources } from '../../kubernetes/index.ts';
import type { Page, PageRequest, RunFilter, RunSummary } from '../../server/backend.ts';
import { headMeets, stateMeets } from '../../server/filter.ts';
import type { RunKind } from '../../server/kinds.ts';
import { isRefused, Refusal } from '../../server/refusal.ts';
import type { RunObject } from '../kinds/kind.ts';
import { NODE_LABEL } from '../names.ts';
import type { Caller } from './caller.ts';
import { refuse } from './refusals.ts';
import { headOf, RUN_KIND_NAMES, type Head } from './summaries.ts';

/** A pipeline's TaskRuns are nodes of its run, and no runs of their own. */
export const WHOLE_RUNS = `!${NODE_LABEL}`;
/** Past this many, one list of everything costs less than a request for each. */
const MOST_READ_SINGLY = 60;

export interface Shelf {
  readonly kind: RunKind;
  readonly objects: Resources<RunObject>;
}

interface Listed {
  readonly head: Head;
  readonly shelf: Shelf;
  /** Left out until this version of the run has been read. */
  run: RunSummary | undefined;
}

/** Where the runs that a filter means can be. A caller may have some kinds and not others. */
export async function shelvesFor(caller: Caller, { kinds = RUN_KIND_NAMES, namespace }: RunFilter): Promise<Shelf[]> {
  const isShown = async (kind: RunKind) => !namespace || kinds.length === 1 || caller.mayOn('list', kind, namespace);
  const found = await Promise.all(
    kinds.map(async (kind) =>
      ((await isShown(kind)) ? await caller.placesOf(kind, namespace) : []).map((place) => ({
        kind,
        objects: caller.objects<RunObject>(kind, place),
      })),
    ),
  );
  if (found.flat().length > 0) return found.flat();
  const where = namespace ? `the namespace "${namespace}"` : 'any namespace that has runs';
  throw new Refusal('forbidden', `"${caller.identity.subject}" may list no ${kinds.join(' or ')} in ${where}`);
}

export async function listHeads(caller: Caller, filter: RunFilter): Promise<Listed[]> {
  const listed: Listed[] = [];
  for (const shelf of await shelvesFor(caller, filter)) {
    await eachOn(shelf, { metadataOnly: true }, (object) => {
      const head = headOf(shelf.kind, object);
      if (headMeets(filter, head)) listed.push({ head, shelf, run: caller.directory.summaryOf(object) });
    });
  }
  return listed;
}

export async function listRuns(caller: Caller, filter: RunFilter, page: PageRequest = {}): Promise<Page<RunSummary>> {
  const { limit = Infinity, after = '' } = page;
  if (after !== '' && !/^\d{15}-[\w-]+$/.test(after)) throw new Refusal('invalid', `"${after}" continues no list`);
  const left = (await listHeads(caller, filter))
    .map((listed) => ({ listed, place: placeOf(listed.head) }))
    .filter(({ place }) => after === '' || place < after)
    .sort((a, b) => (a.place < b.place ? 1 : -1))
    .map(({ listed }) => listed);
  const isByState = filter.states !== undefined || filter.finishedBefore !== undefined;
  const candidates = isByState ? left : left.slice(0, limit);
  await readMissing(caller, candidates);
  const matching = candidates.flatMap(({ run }) => (run && stateMeets(filter, run) ? run : []));
  const items = matching.slice(0, limit);
  const last = isByState ? items.at(-1) : candidates.at(-1)?.head;
  return { items, next: last && (isByState ? matching : left).length > limit ? placeOf(last) : undefined };
}

/** By a list of one, so that the right to list is enough, as it is for kubectl. */
export async function findListed(caller: Caller, { kind, namespace, name, uid }: Head): Promise<RunObject | undefined> {
  const objects = caller.objects<RunObject>(kind as RunKind, namespace);
  const found = await objects
    .find(name)
    .catch(refuse)
    .catch(async (error: unknown) => {
      if (!isRefused(error, 'forbidden')) throw error;
      return (await objects.list({ fieldSelector: `metadata.name=${name}` }).catch(refuse))[0];
    });
  return found?.metadata.uid === uid ? found : undefined;
}

async function readMissing(caller: Caller, candidates: readonly Listed[]): Promise<void> {
  const missing = new Map(candidates.filter(({ run }) => !run).map((listed) => [listed.head.uid, listed]));
  const take = (object: RunObject | undefined) => {
    const [run, listed] = [object && caller.directory.note(object), missing.get(object?.metadata.uid ?? '')];
    if (listed) listed.run = run;
  };
  const wanted = [...missing.values()];
  if (wanted.length > MOST_READ_SINGLY)
    for (const shelf of new Set(wanted.map((listed) => listed.shelf))) await eachOn(shelf, {}, take);
  else await Promise.all(wanted.map(async ({ head }) => take(await findListed(caller, head))));
}

async function eachOn({ objects }: Shelf, how: { metadataOnly?: true }, take: (object: KubeObject) => void) {
  try {
    for await (const { items } of objects.pages({ labelSelector: WHOLE_RUNS, ...how }))
      for (const one of items) take(one);
  } catch (error) {
    refuse(error);
  }
}

/** Sorts by age, and then by uid, since a cluster's times have whole seconds. */
function placeOf({ createdAt, uid }: Head): string {
  return `${String(createdAt).padStart(15, '0')}-${uid}`;
}

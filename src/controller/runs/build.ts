import { pause } from '../../system/index.ts';
import { isAboutMissing } from '../input/faults.ts';
import { loadRun, type Loaded } from '../input/load.ts';
import { mergePins, type Pins } from '../input/pins.ts';
import { journalWriter, type StoredJournal } from '../journal/segments.ts';
import type { RunObject } from '../kinds/kind.ts';
import type { Term } from '../settings.ts';
import type { Shown } from './drive.ts';
import { asksForRetry, retryOf } from './retry.ts';
import { summaryOf } from './summary.ts';
import type { Tended } from './tended.ts';

/** `kubectl apply` makes objects one at a time, so what a new run refers to may be a moment behind it. */
const GRACE_MS = 4000;

type Subject = Pick<Shown, 'dialect' | 'identity'> & { readonly object: RunObject };

/** The program that is to run now, and the journal that it goes on from. */
export async function build(
  term: Term,
  run: Tended,
  subject: Subject,
  stored: StoredJournal,
): Promise<{ loaded: Loaded; stored: StoredJournal }> {
  const { kind, wanted, signal } = run;
  const load = (pinned: Pins | undefined) => loadRun(term, { ...subject, kind, pinned, wanted }, signal);
  const pinned = mergePins(stored.commits.flatMap(({ pins }) => pins ?? []));
  let loaded = await load(pinned);
  const lacksSomething = () => !pinned && !loaded.prepared && loaded.diagnostics.some(isAboutMissing);
  for (const giveUpAt = Date.now() + GRACE_MS; lacksSomething() && Date.now() < giveUpAt; loaded = await load(pinned)) {
    await pause(GRACE_MS / 4, signal);
  }
  if (!pinned || !asksForRetry(summaryOf(kind, subject.object, term.settings.instanceId), stored))
    return { loaded, stored };
  const { commit, invalid } = await retryOf({ ...subject, stored, pinned, before: loaded, load });
  if (!commit) return { loaded: invalid ?? loaded, stored };
  term.log.info('the run is retried');
  const segmentCount = await journalWriter(term.client, subject.object, stored.segmentCount, signal)(commit);
  return build(term, run, subject, { commits: [...stored.commits, commit], segmentCount });
}

import { History, type JournalEvent } from '../../kernel/index.ts';
import { listAt, textAt } from '../../manifests/index.ts';
import type { OpenRun, RunSummary } from '../../server/backend.ts';
import { Refusal, unlessGone } from '../../server/refusal.ts';
import { pause } from '../../system/index.ts';
import { mergePins, type Pins } from '../input/pins.ts';
import { DamagedJournal, readJournal } from '../journal/segments.ts';
import type { RunObject } from '../kinds/kind.ts';
import type { Caller } from './caller.ts';
import { readRun } from './find-run.ts';
import { explain, sourcesOf } from './origins.ts';
import { refuse } from './refusals.ts';

/** The key of the root that stands in for a missing journal. */
export const UNRECORDED = 'unrecorded';
const POLL_MS = { unfinished: 400, finished: 2000 };
/** So that following a huge run takes a share of the time, and not a fixed rate. */
const REST_PER_WORK = 5;

interface ClusterRun extends OpenRun {
  /** As `advance`, but it doesn't wait for news. */
  look(): Promise<readonly JournalEvent[] | undefined>;
}

/** Each look at the journal follows a look at the run with the caller's token, so a view ends with their rights. */
export async function openRun(caller: Caller, run: RunSummary): Promise<ClusterRun> {
  const history = new History();
  const pins: Pins[] = [];
  let [commitCount, workMs] = [0, 0];
  let object: RunObject | undefined;
  let summary = run;

  const catchUp = async (): Promise<JournalEvent[]> => {
    const startedAt = performance.now();
    const before = object?.metadata.resourceVersion;
    const now = await readRun(caller, run);
    const shown = caller.directory.note(now);
    const isQuiet = shown.finishedAt !== undefined && now.metadata.resourceVersion === before;
    const commits = isQuiet ? [] : (await readJournal(caller.controller, now).catch(unreadable)).commits;
    const fresh = commits.slice(commitCount);
    const events = fresh.flatMap((commit) => commit.events);
    if (!history.root && events.length === 0) events.push(...endingOf(now, shown));
    for (const event of events) history.apply(event);
    pins.push(...fresh.flatMap((commit) => commit.pins ?? []));
    commitCount += fresh.length;
    [object, summary, workMs] = [now, shown, performance.now() - startedAt];
    return events;
  };
  const look = () => catchUp().catch(unlessGone);
  await catchUp();

  return {
    history,
    look,
    get summary() {
      return summary;
    },
    get version() {
      return String(commitCount);
    },
    sources: async () => sourcesOf(caller, await readRun(caller, run), mergePins(pins)),
    explain: async (key) => explain(caller, await readRun(caller, run), mergePins(pins), { history, key }),
    async advance(signal) {
      for (const { state } = summary; ;) {
        const restMs = summary.finishedAt === undefined ? POLL_MS.unfinished : POLL_MS.finished;
        const events = signal.aborted ? undefined : await look();
        if (!events || events.length > 0 || summary.state !== state) return events;
        await pause(Math.max(restMs, workMs * REST_PER_WORK), signal);
      }
    },
  };
}

/** A run that was invalid, or that another controller ran, has no journal. Its status says how it ended. */
function endingOf({ status }: RunObject, { name, kind, state, createdAt, finishedAt }: RunSummary): JournalEvent[] {
  if (finishedAt === undefined) return [];
  const message = textAt(status, 'message') ?? textAt(listAt(status, 'conditions')[0], 'message');
  const phase = state === 'succeeded' || state === 'error' ? state : 'failed';
  return [
    { type: 'start', key: UNRECORDED, name, kind, at: createdAt },
    { type: 'end', key: UNRECORDED, outcome: { phase, message, result: {} }, at: finishedAt },
  ];
}

function unreadable(error: unknown): never {
  throw error instanceof DamagedJournal ? new Refusal('unavailable', error.message) : refuse(error);
}

// One try at taking a run from where it stands to where nothing is left to do. Every step can be done twice.
import type { Program } from '../../dialect/index.ts';
import { dialectOf } from '../../engine/dialects.ts';
import { locksHeldBy } from '../../kernel/index.ts';
import { valueAt } from '../../manifests/index.ts';
import { errorMessage } from '../../system/index.ts';
import { describeFaults } from '../input/faults.ts';
import type { Loaded } from '../input/load.ts';
import { historyOf } from '../journal/history.ts';
import { DamagedJournal, readJournal, type StoredJournal } from '../journal/segments.ts';
import type { RunObject } from '../kinds/kind.ts';
import { ARTIFACT_FINALIZER } from '../names.ts';
import type { Term } from '../settings.ts';
import { ChildRuns } from '../status/children.ts';
import { Publisher } from '../status/publisher.ts';
import { ObjectWriter } from '../status/writer.ts';
import { build } from './build.ts';
import { drive, type Shown } from './drive.ts';
import { failRun, settle } from './ending.ts';
import { endPods } from './pods.ts';
import { acknowledgeRetry } from './retry.ts';
import { summaryOf } from './summary.ts';
import type { Tended } from './tended.ts';

/** `foreign`: another controller began it. `waiting`: it is pending. */
export type Verdict = 'settled' | 'foreign' | 'waiting';

export async function takeTurn(term: Term, run: Tended): Promise<Verdict> {
  const { kind, requests } = run;
  const { object, stored } = await run.reading(() => read(term, run));
  if (!object) return 'settled';
  const summary = summaryOf(kind, object, term.settings.instanceId);
  requests.update(summary);
  const writer = new ObjectWriter(term, kind, object);
  const hasLooseEnds = summary.isUnsettled || object.metadata.deletionTimestamp !== undefined;
  if (summary.end && !hasLooseEnds) return 'settled';

  if (stored instanceof DamagedJournal || (stored.commits.length === 0 && hasLooseEnds)) {
    await endPods(term, object, run.signal);
    const why = stored instanceof DamagedJournal ? stored.message : 'its journal is gone';
    await failRun(term, run, object, `the run can't go on: ${why}`);
    return 'settled';
  }
  if (stored.commits.length === 0) {
    if (summary.hasBegun || !summary.isOurs) return 'foreign';
    if (summary.isPending && kind.pendingStatus) {
      await writer.setStatus(kind.pendingStatus(object));
      return 'waiting';
    }
  }
  await runToTheEnd(term, run, object, writer, stored);
  return 'settled';
}

async function read({ client }: Term, { kind, requests, locks, signal }: Tended) {
  const { name, namespace, uid } = requests.summary.metadata;
  const [found, stored] = await Promise.all([
    client.resources<RunObject>(kind.type, namespace).find(name, { signal }),
    readJournal(client, requests.summary, signal).catch((error: unknown) => {
      if (error instanceof DamagedJournal) return error;
      throw error;
    }),
  ]);
  const history = stored instanceof DamagedJournal ? undefined : historyOf(stored);
  for (const node of history?.nodes.values() ?? []) {
    const held = locksHeldBy(node);
    if (held.length > 0) locks.restore(node.key, held);
  }
  return { object: found?.metadata.uid === uid ? found : undefined, stored };
}

async function runToTheEnd(term: Term, run: Tended, object: RunObject, writer: ObjectWriter, journal: StoredJournal) {
  const { kind, requests, locks, signal } = run;
  const dialect = await dialectOf(kind.group);
  const { name, namespace = '', uid, creationTimestamp } = object.metadata;
  const identity = { name, namespace, uid, createdAt: Date.parse(creationTimestamp) };
  const { loaded, stored } = await build(term, run, { dialect, identity, object }, journal);
  const isNew = stored.commits.length === 0;
  if (summaryOf(kind, object, term.settings.instanceId).wantsRetry) await acknowledgeRetry(writer, loaded);
  if (!loaded.prepared) {
    const errors = loaded.diagnostics.filter(({ severity }) => severity === 'error');
    if (!isNew) await endPods(term, object, signal);
    return failRun(term, run, object, describeFaults(errors, loaded.lookups.refusals), errors[0]);
  }

  const { program } = loaded.prepared;
  const children = new ChildRuns(term, dialect, writer.object);
  const onError = (error: unknown) =>
    signal.aborted || term.log.warn({ error: errorMessage(error) }, 'the status is behind');
  const hearRequests = () => hear(term, run);
  const publisher = new Publisher({ dialect, identity, writer, children, hearRequests, onError });
  const shown = { dialect, identity, writer, children, publisher };
  await (isNew ? begin(term, run, shown, loaded, program) : children.recall(historyOf(stored)));
  term.metrics.running.inc({ kind: kind.kind });
  const history = await drive(term, shown, { loaded, program, stored, requests, locks, halt: signal }).finally(() => {
    term.metrics.running.dec({ kind: kind.kind });
    for (const key of loaded.lookups.wanted) run.wanted.add(key);
    return publisher.close();
  });
  locks.releaseAll();
  await settle(term, run, shown, program, history);
}

/** What the watch would bring, without waiting for it. */
async function hear({ client, settings }: Term, { kind, requests, signal }: Tended): Promise<string | undefined> {
  const { name, namespace, uid } = requests.summary.metadata;
  const object = await client.resources<RunObject>(kind.type, namespace).get(name, { signal });
  if (object.metadata.uid === uid) requests.update(summaryOf(kind, object, settings.instanceId));
  return object.metadata.resourceVersion;
}

async function begin(term: Term, run: Tended, { writer, identity }: Shown, loaded: Loaded, program: Program) {
  term.log.info('the run starts');
  const warnings = loaded.diagnostics.filter(({ severity }) => severity === 'warning');
  if (warnings.length > 0) writer.warn('ValidationWarning', describeFaults(warnings));
  if (loaded.mentions('artifactGC')) await writer.setFinalizer(ARTIFACT_FINALIZER, true);
  // A template may ask for a suspension, which only the run's own spec can take back.
  const isSilent =
    run.requests.summary.isSuspended === false && valueAt(loaded.pins.run, 'spec', 'suspend') === undefined;
  if (!isSilent || !program.root(identity).startsSuspended) return;
  const patched = await writer.patch({ spec: { suspend: true } });
  run.requests.update(summaryOf(run.kind, patched, term.settings.instanceId));
}

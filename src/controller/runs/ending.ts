// What follows a run's end. The run stays marked as unsettled until all of it is done, so a restart does the rest.
import { discardedWithRun, formatTime, type Program } from '../../dialect/index.ts';
import type { History } from '../../kernel/index.ts';
import { valueAt, type Diagnostic, type JsonObject } from '../../manifests/index.ts';
import type { RunObject } from '../kinds/kind.ts';
import { ARTIFACT_FINALIZER, EXPIRES_AT, UNSETTLED } from '../names.ts';
import type { Term } from '../settings.ts';
import { ObjectWriter } from '../status/writer.ts';
import type { Shown } from './drive.ts';
import { Housekeeping } from './housekeeping.ts';
import type { Tended } from './tended.ts';
import { artifactsFor } from './world.ts';

const LATEST_TIME = Date.UTC(9999, 0);

/** Ends a run that can't start or go on. `cause` is the first diagnostic, if its input is at fault. */
export async function failRun(term: Term, run: Tended, object: RunObject, message: string, cause?: Diagnostic) {
  const { kind } = run;
  const writer = new ObjectWriter(term, kind, object);
  if (!object.metadata.deletionTimestamp && !kind.standingOf(object).end) {
    const { labels, status, ttlMs } = kind.failure(object, message, cause);
    await writer.setMetadata({ labels, annotations: { [EXPIRES_AT]: expiryOf(Date.now(), ttlMs) } });
    await writer.setStatus(status);
    term.metrics.finished.observe({ kind: kind.kind, phase: 'invalid' }, 0);
    term.log.info({ phase: 'invalid', why: message }, 'the run has ended');
  }
  await writer.setMetadata({ annotations: { [UNSETTLED]: null } });
  await writer.setFinalizer(ARTIFACT_FINALIZER, false);
}

export async function settle(term: Term, run: Tended, shown: Shown, { ttlMs }: Program, history: History) {
  const { writer, children, publisher } = shown;
  const { outcome, startedAt = 0, finishedAt = 0 } = history.root ?? {};
  const phase = outcome?.phase;
  const succeeded = phase !== 'failed' && phase !== 'error';
  const wasShown = run.requests.summary.end !== undefined;
  for (const node of history.nodes.values()) children.touch(node);
  // Before the end is shown, or a time left by an earlier end, or by the run that this is a copy of, would count.
  const expiresAt = expiryOf(finishedAt, succeeded ? ttlMs?.succeeded : ttlMs?.failed);
  await publisher.close();
  await writer.setMetadata({ annotations: { [EXPIRES_AT]: expiresAt } });
  const resource = await publisher.finish(history);
  if (!wasShown) {
    const seconds = (finishedAt - startedAt) / 1000;
    term.metrics.finished.observe({ kind: run.kind.kind, phase }, seconds);
    term.log.info({ phase, seconds }, 'the run has ended');
  }
  await new Housekeeping(term, writer.object, resource).afterRun(succeeded, run.leaving);
  run.signal.throwIfAborted();
  const keepsArtifacts = await collectArtifacts(term, run, writer, history, resource);
  await writer.setMetadata({ annotations: { [UNSETTLED]: null } });
  if (run.requests.summary.hasFinalizer && !keepsArtifacts) await writer.setFinalizer(ARTIFACT_FINALIZER, false);
}

/** Rounded up, since the annotation has whole seconds. */
function expiryOf(finishedAt: number, keepMs: number | undefined): string | null {
  return keepMs === undefined ? null : formatTime(Math.min(finishedAt + Math.max(0, keepMs) + 999, LATEST_TIME));
}

/** Gives whether any are still to go when the run is deleted. */
async function collectArtifacts(term: Term, run: Tended, writer: ObjectWriter, history: History, resource: JsonObject) {
  const doomed = discardedWithRun(history);
  if (!run.requests.summary.metadata.deletionTimestamp) return doomed.length > 0;
  const [why] = (await artifactsFor(term, writer).removeAll(doomed, run.signal)).values();
  if (why === undefined || valueAt(resource, 'spec', 'artifactGC', 'forceFinalizerRemoval') === true) return false;
  throw new Error(`the run is kept, since its artifacts are: ${why}`);
}

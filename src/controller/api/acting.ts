// A caller acts on a run by patching it, as upstream's tools do, and the leader hears of it through its watch.
import { isSuspended } from '../../engine/approvals.ts';
import { dialectOf } from '../../engine/dialects.ts';
import type { Signal } from '../../kernel/index.ts';
import type { JsonObject } from '../../manifests/index.ts';
import type { OpenRun, RetryOptions, RunSummary } from '../../server/backend.ts';
import { argumentsWith } from '../../server/parameters.ts';
import { Refusal } from '../../server/refusal.ts';
import { parseSelector } from '../../server/selectors.ts';
import type { RunObject } from '../kinds/kind.ts';
import { RETRY, UNSETTLED } from '../names.ts';
import type { Caller } from './caller.ts';
import { HEARING_MS, readRun, until } from './find-run.ts';
import { openRun, UNRECORDED } from './open-run.ts';
import { refuse } from './refusals.ts';
import { kindOf, summarize } from './summaries.ts';

const SPEC_PATCHES: Record<string, Partial<Record<Signal['kind'], JsonObject>>> = {
  Workflow: {
    stop: { shutdown: 'Stop' },
    terminate: { shutdown: 'Terminate' },
    suspend: { suspend: true },
    resume: { suspend: false },
  },
  PipelineRun: {
    drain: { status: 'StoppedRunFinally' },
    stop: { status: 'CancelledRunFinally' },
    terminate: { status: 'Cancelled' },
  },
  TaskRun: { stop: { status: 'TaskRunCancelled' }, terminate: { status: 'TaskRunCancelled' } },
};

export async function signal(caller: Caller, run: RunSummary, signals: readonly Signal[]): Promise<void> {
  const open = await openRun(caller, run);
  if (open.summary.finishedAt !== undefined) throw new Refusal('wrong-state', `${run.name} has already finished`);
  if (signals.length === 0) return;
  const { history } = open;
  const spec = {};
  for (const each of signals.filter((one) => !('node' in one && one.node))) {
    const change = SPEC_PATCHES[run.kind]?.[each.kind];
    if (!change) throw new Refusal('unsupported', `on a cluster, a ${run.kind} has no way to ${each.kind}`);
    Object.assign(spec, change);
  }
  const nodes = await nodePatches(open, signals);
  const heard = history.signals.length;
  await patch(caller, run, { spec, status: nodes && { nodes } });
  const isOldNews = ({ kind }: Signal) =>
    kind === 'suspend' || kind === 'resume'
      ? !nodes && history.suspended === (kind === 'suspend')
      : !nodes && history.signals.some((known) => known.kind === kind);
  if (signals.every(isOldNews)) return;
  const patience = AbortSignal.timeout(HEARING_MS);
  while (history.signals.length === heard && open.summary.finishedAt === undefined)
    if (!(await open.advance(patience))) return;
}

/** By the nodes' ids in the status. */
async function nodePatches({ summary, history }: OpenRun, signals: readonly Signal[]) {
  const dialect = await dialectOf(summary.dialect);
  const waiting = [...((history.root && dialect.nodesById?.(summary, history)) ?? [])].filter(([, node]) =>
    isSuspended(node),
  );
  const patches = signals.flatMap((each) => {
    if ((each.kind !== 'resume' && each.kind !== 'supply') || ('runOnly' in each && each.runOnly)) return [];
    const refusal = each.kind === 'resume' ? each.refusal : undefined;
    const ending = refusal ? (refusal.phase === 'error' ? 'Error' : 'Failed') : 'Succeeded';
    const change = {
      // A status that is compressed, or behind, lacks the node.
      type: 'Suspend',
      phase: each.kind === 'supply' ? 'Running' : ending,
      message: refusal?.message,
      outputs: { parameters: each.values ?? [] },
    };
    return waiting.filter(([, { key }]) => (each.node ?? key) === key).map(([id]) => [id, { id, ...change }] as const);
  });
  return patches.length > 0 ? Object.fromEntries(patches) : undefined;
}

export async function retry(caller: Caller, run: RunSummary, options: RetryOptions = {}): Promise<RunSummary> {
  const { params, ...choices } = options;
  const { summary, history } = await openRun(caller, run);
  if (summary.finishedAt === undefined) throw new Refusal('wrong-state', `${run.name} is still running; stop it first`);
  if (!history.root?.outcome || history.root.key === UNRECORDED)
    throw new Refusal('wrong-state', `windlass has no record of how ${run.name} ran; resubmit it`);
  const isForced = choices.restart?.length || (choices.restartSuccessful && choices.nodeFieldSelector) || params?.size;
  if (summary.state === 'succeeded' && !isForced)
    throw new Refusal('wrong-state', `${run.name} succeeded, so nothing is left to retry; resubmit it`);
  parseSelector(choices.nodeFieldSelector);
  const object = await readRun(caller, run);
  const spec = {
    ...argumentsWith(run.kind, object.spec ?? {}, params),
    [run.kind === 'Workflow' ? 'shutdown' : 'status']: null,
  };
  await patch(caller, run, { annotations: { [RETRY]: JSON.stringify(choices) }, spec });
  const isTakenUp = (now: RunObject) =>
    !now.metadata.annotations?.[RETRY] &&
    (summarize(now).finishedAt !== summary.finishedAt || !now.metadata.annotations?.[UNSETTLED]);
  return caller.directory.note(await until(caller, run, isTakenUp));
}

/** The uid keeps it from another run that has taken the name. */
async function patch(
  caller: Caller,
  run: RunSummary,
  changes: Partial<Record<'annotations' | 'spec' | 'status', object>>,
) {
  const { annotations, ...rest } = changes;
  const body = { ...rest, metadata: { uid: run.uid, annotations } };
  await caller.objects(kindOf(run), run.namespace).patch(run.name, body).catch(refuse);
}

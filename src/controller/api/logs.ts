// Logs are the pods' own, read with the caller's token. To follow them, each container that hasn't ended is asked in
// turn for what is new, so any number of pods takes one connection and a slow reader costs no memory.
import type { LogChunk, LogQuery, RunSummary } from '../../server/backend.ts';
import { haveEnded } from '../../server/followed-nodes.ts';
import { Refusal } from '../../server/refusal.ts';
import { pause } from '../../system/index.ts';
import { NODE_LABEL } from '../names.ts';
import type { Caller } from './caller.ts';
import { linesAfter, stampOf } from './container-log.ts';
import { containersOf, isAnyAwaited, readableUpTo } from './log-containers.ts';
import { openRun } from './open-run.ts';

const ROUND_MS = 700;
/** The times up to which the last round and this one read, the container that it had reached, and its last line. */
const CURSOR = /^(\d{1,25})~(\d{1,25})~([\w./-]+)~(\d{1,25})$/;

export async function checkLogs(caller: Caller, { namespace }: RunSummary, { after }: LogQuery = {}): Promise<void> {
  readCursor(after);
  if (!(await caller.may({ verb: 'get', resource: 'pods', subresource: 'log', namespace })))
    throw new Refusal('forbidden', `"${caller.identity.subject}" may not get pods/log in the namespace "${namespace}"`);
}

/** Going on from a cursor may repeat lines that were written during its round, or while a pod was starting. */
export async function* logsOf(
  caller: Caller,
  run: RunSummary,
  { nodes, after, follow = false }: LogQuery,
  signal: AbortSignal,
): AsyncGenerator<LogChunk> {
  const { namespace } = run;
  const { earlier, startOf } = readCursor(after);
  if (run.labels[NODE_LABEL])
    throw new Refusal('unsupported', `${run.name} is part of a PipelineRun; ask for its logs`);
  const open = await openRun(caller, run);
  await checkLogs(caller, run);
  const positions = new Map<string, bigint | 'over'>();
  let doneAt: number | undefined;

  for (let lastRound = earlier; !signal.aborted;) {
    const [now, startedAt] = [Date.now(), performance.now()];
    if (!follow || open.summary.finishedAt !== undefined || haveEnded(open.history, nodes)) doneAt ??= now;
    const containers = await containersOf(caller, run, open.history, nodes);
    const round = stampOf(new Date(readableUpTo(containers, now)).toISOString());
    for (const { id, node, pod, name, label, state } of containers) {
      const since = positions.get(id) ?? startOf(id);
      if (since === 'over' || state === 'waiting') continue;
      const origin = { key: node.key, container: name, label, stream: 'stdout' } as const;
      for await (const { lines, at, last } of linesAfter(caller.client, { namespace, pod, name, since }, signal)) {
        positions.set(id, last);
        yield { ...origin, at, lines, cursor: [lastRound, round, id, last].join('~') };
      }
      if (state === 'terminated') positions.set(id, 'over');
    }
    if (doneAt !== undefined && !isAnyAwaited(containers, doneAt)) return;
    lastRound = String(round);
    await pause(Math.min(Math.max(ROUND_MS, performance.now() - startedAt), 5000), signal);
    if (doneAt === undefined && !(await open.look())) return;
  }
}

function readCursor(after: string | undefined) {
  const [cursor, earlier = '0', later = '0', reached = '', line = '0'] = CURSOR.exec(after ?? '') ?? [];
  if (after && !cursor) throw new Refusal('invalid', `"${after}" is not a place in a log`);
  return { earlier, startOf: (id: string) => BigInt(id === reached ? line : id < reached ? later : earlier) };
}

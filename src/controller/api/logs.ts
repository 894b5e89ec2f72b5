// Logs are the pods' own, read with the caller's token. To follow them, each container that hasn't ended is asked in
// turn for what is new, so any number of pods takes one connection and a slow reader costs no memory.
import type { History, NodeRecord } from '../../kernel/index.ts';
import { PODS, type KubeObject } from '../../kubernetes/index.ts';
import { listAt, textAt, valueAt } from '../../manifests/index.ts';
import { AGENT, INSTALLER } from '../../runtimes/kubernetes/layout.ts';
import { dnsLabel, GENERATION_LABEL, nodeLabel } from '../../runtimes/kubernetes/names.ts';
import type { LogChunk, LogQuery, RunSummary } from '../../server/backend.ts';
import { Refusal } from '../../server/refusal.ts';
import { pause } from '../../system/index.ts';
import { NODE_LABEL, RUN_LABEL } from '../names.ts';
import type { Caller } from './caller.ts';
import { linesAfter, stampOf } from './container-log.ts';
import { openRun } from './open-run.ts';
import { refuse } from './refusals.ts';

const ROUND_MS = 700;
/** When the last round began, when this one did, the container that it had reached, and that one's last line. */
const CURSOR = /^(\d{1,25})~(\d{1,25})~([\w./-]+)~(\d{1,25})$/;

interface Container {
  /** Sorts as they are read. */
  readonly id: string;
  readonly node: NodeRecord;
  readonly pod: string;
  readonly name: string;
  readonly hasEnded: boolean;
}

export async function checkLogs(caller: Caller, { namespace }: RunSummary, { after }: LogQuery = {}): Promise<void> {
  readCursor(after);
  if (!(await caller.may({ verb: 'get', resource: 'pods', subresource: 'log', namespace })))
    throw new Refusal('forbidden', `"${caller.identity.subject}" may not get pods/log in the namespace "${namespace}"`);
}

/** Going on from a cursor may repeat lines that were written while its round went on. */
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

  for (let lastRound = earlier; !signal.aborted;) {
    const [round, startedAt] = [stampOf(new Date().toISOString()), performance.now()];
    const isOver = open.summary.finishedAt !== undefined || haveEnded(open.history, nodes);
    for (const { id, node, pod, name, hasEnded } of await containersOf(caller, run, open.history, nodes)) {
      const since = positions.get(id) ?? startOf(id);
      if (since === 'over') continue;
      const origin = { key: node.key, container: name, label: labelOf(node, name), stream: 'stdout' } as const;
      for await (const { lines, at, last } of linesAfter(caller.client, { namespace, pod, name, since }, signal)) {
        positions.set(id, last);
        yield { ...origin, at, lines, cursor: [lastRound, round, id, last].join('~') };
      }
      if (hasEnded) positions.set(id, 'over');
    }
    if (!follow || isOver) return;
    lastRound = String(round);
    await pause(Math.min(Math.max(ROUND_MS, performance.now() - startedAt), 5000), signal);
    if (!(await open.look())) return;
  }
}

function readCursor(after: string | undefined) {
  const [cursor, earlier = '0', later = '0', reached = '', line = '0'] = CURSOR.exec(after ?? '') ?? [];
  if (after && !cursor) throw new Refusal('invalid', `"${after}" is not a place in a log`);
  return { earlier, startOf: (id: string) => BigInt(id === reached ? line : id < reached ? later : earlier) };
}

function haveEnded({ nodes }: History, keys: ReadonlySet<string> | undefined): boolean {
  return keys !== undefined && [...keys].every((key) => nodes.get(key)?.outcome);
}

/** The steps' containers that have started, in the pods that are still there. */
async function containersOf(caller: Caller, run: RunSummary, history: History, keys: ReadonlySet<string> | undefined) {
  const wanted = [...history.nodes.values()].filter(({ key }) => keys?.has(key) ?? true);
  const byLabel = new Map(wanted.map((node) => [nodeLabel(node.key), node]));
  const narrowing = keys && byLabel.size <= 20 ? `,${NODE_LABEL} in (${[...byLabel.keys()].join(',')})` : '';
  const found: Container[] = [];
  try {
    const pods = caller.controller.resources(PODS, run.namespace);
    for await (const { items } of pods.pages({ labelSelector: `${RUN_LABEL}=${run.uid}${narrowing}` })) {
      for (const pod of items) {
        const { [NODE_LABEL]: label = '', [GENERATION_LABEL]: generation } = pod.metadata.labels ?? {};
        const node = byLabel.get(label);
        if (node && Number(generation) >= node.generation) found.push(...startedIn(pod, node));
      }
    }
  } catch (error) {
    refuse(error);
  }
  return found.sort((a, b) => (a.id < b.id ? -1 : 1));
}

function startedIn(pod: KubeObject, node: NodeRecord): Container[] {
  const states = new Map(
    listAt(pod, 'status', 'containerStatuses').map((each) => [textAt(each, 'name'), valueAt(each, 'state')]),
  );
  return listAt(pod, 'spec', 'containers').flatMap((container, index) => {
    const name = textAt(container, 'name') ?? '';
    const hasEnded = valueAt(states.get(name), 'terminated') !== undefined;
    if (name === AGENT || name === INSTALLER || !(hasEnded || valueAt(states.get(name), 'running'))) return [];
    const id = `${node.startedAt}/${pod.metadata.name}/${String(index).padStart(4, '0')}`;
    return { id, node, pod: pod.metadata.name, name, hasEnded };
  });
}

function labelOf({ name, pod, containers }: NodeRecord, container: string): string {
  const known = pod?.containers ?? [...(containers ?? [])].map(([own, { label }]) => ({ name: own, label }));
  return known.find((each) => dnsLabel(each.name) === container)?.label ?? name;
}

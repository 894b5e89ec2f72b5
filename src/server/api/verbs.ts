// What can be done to a run, by the last word of the route. Each gives the run to answer with.
import type { NodeRecord, Signal } from '../../kernel/index.ts';
import type { JsonObject } from '../../manifests/index.ts';
import type { Backend, OpenRun, RunSummary } from '../backend.ts';
import { flagAt, listAt, pairsOf, textAt } from '../json.ts';
import { Refusal } from '../refusal.ts';
import { selectNodes } from './nodes.ts';

type Verb = (backend: Backend, run: RunSummary, body: JsonObject) => Promise<RunSummary>;

export const VERBS = {
  suspend: signalling(() => [{ kind: 'suspend' }]),
  terminate: signalling(() => [{ kind: 'terminate' }]),

  stop: signalling(() => [{ kind: 'stop' }]),

  resume: signalling((run, body) => {
    if (textAt(body, 'nodeFieldSelector') !== '') return suspendedNodes(run, body).map((node) => releasing(node, []));
    const waiting = [...run.history.nodes.values()].filter(isSuspended);
    return [
      ...waiting.map((node) => releasing(node, [])),
      ...(run.history.suspended ? [{ kind: 'resume' } as const] : []),
    ];
  }),

  retry: ({ runs }, run, body) =>
    runs.retry(run, {
      restartSuccessful: flagAt(body, 'restartSuccessful'),
      nodeFieldSelector: textAt(body, 'nodeFieldSelector') || undefined,
      params: pairsOf(listAt(body, 'parameters'), 'parameters'),
    }),

  resubmit({ runs }, run, body) {
    if (flagAt(body, 'memoized'))
      throw new Refusal('unsupported', "a new run can't take over an old one's steps; retry keeps them");
    return runs.resubmit(run, { params: pairsOf(listAt(body, 'parameters'), 'parameters') });
  },
} satisfies Record<string, Verb>;

function signalling(signalsFor: (run: OpenRun, body: JsonObject) => readonly Signal[]): Verb {
  return async ({ runs }, run, body) => {
    if (run.finishedAt !== undefined) throw new Refusal('wrong-state', `${run.name} has already finished`);
    await runs.signal(run, signalsFor(await runs.open(run), body));
    return run;
  };
}

function isSuspended({ waiting, outcome, released }: NodeRecord): boolean {
  return waiting?.wants !== undefined && !outcome && !released;
}

function suspendedNodes(run: OpenRun, body: JsonObject): NodeRecord[] {
  const selector = textAt(body, 'nodeFieldSelector');
  const nodes = selectNodes(run, selector).filter(isSuspended);
  if (nodes.length === 0) throw new Refusal('invalid', `no suspended node matches "${selector}"`);
  return nodes;
}

type Values = readonly { readonly name: string; readonly value: string }[];

function releasing(node: NodeRecord, values: Values): Signal {
  const given = new Set([...values].map(({ name }) => name));
  const missing = node.waiting?.wants?.find(({ name, required }) => required && !given.has(name));
  if (missing)
    throw new Refusal('wrong-state', `"${node.name}" needs its output parameter "${missing.name}"; set it first`);
  return { kind: 'resume', node: node.key, values };
}

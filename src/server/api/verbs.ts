// What can be done to a run, by the last word of the route. Each gives the run to answer with.
import { isSuspended, suspendedNodes } from '../../engine/approvals.ts';
import type { NamedValue, NodeRecord, Signal } from '../../kernel/index.ts';
import { isObject, type Json, type JsonObject } from '../../manifests/index.ts';
import { tryParseJson } from '../../text/index.ts';
import { checkValues, releasing } from '../approvals.ts';
import type { Backend, OpenRun, RunSummary } from '../backend.ts';
import { flagAt, listAt, pairsOf, textAt } from '../json.ts';
import { Refusal } from '../refusal.ts';
import { selectNodes } from './nodes.ts';

type Verb = (backend: Backend, run: RunSummary, body: JsonObject) => Promise<RunSummary>;

export const VERBS = {
  suspend: signalling(() => [{ kind: 'suspend' }]),
  terminate: signalling(() => [{ kind: 'terminate' }]),

  stop: signalling((run, body) =>
    textAt(body, 'nodeFieldSelector') === ''
      ? [{ kind: 'stop' }]
      : nodesNamedIn(run, body).map((node) => failing(node, 'failed', body)),
  ),

  resume: signalling((run, body) => {
    if (textAt(body, 'nodeFieldSelector') !== '') return nodesNamedIn(run, body).map((node) => releasing(node, []));
    return [
      ...suspendedNodes(run.history).map((node) => releasing(node, [])),
      ...(run.history.suspended ? [{ kind: 'resume' } as const] : []),
    ];
  }),

  set: signalling((run, body) => {
    const phase = textAt(body, 'phase');
    if (!['', 'Succeeded', 'Failed', 'Error'].includes(phase))
      throw new Refusal('invalid', 'phase must be Succeeded, Failed or Error');
    if (textAt(body, 'nodeFieldSelector') === '')
      throw new Refusal('invalid', 'name suspended nodes with nodeFieldSelector');
    const values = outputsIn(body);
    if (phase === '' && values.length === 0) throw new Refusal('invalid', 'give a phase or outputParameters to set');
    return nodesNamedIn(run, body).map((node): Signal => {
      checkValues(node, values);
      if (phase === '') return { kind: 'supply', node: node.key, values };
      return phase === 'Succeeded'
        ? releasing(node, values)
        : failing(node, phase === 'Error' ? 'error' : 'failed', body);
    });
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

function nodesNamedIn(run: OpenRun, body: JsonObject): NodeRecord[] {
  const selector = textAt(body, 'nodeFieldSelector');
  const nodes = selectNodes(run, selector).filter(isSuspended);
  if (nodes.length === 0) throw new Refusal('invalid', `no suspended node matches "${selector}"`);
  return nodes;
}

function failing({ key }: NodeRecord, phase: 'failed' | 'error', body: JsonObject): Signal {
  return { kind: 'resume', node: key, refusal: { phase, message: textAt(body, 'message') || undefined } };
}

/** They come as JSON inside a string. */
function outputsIn(body: JsonObject): NamedValue[] {
  const malformed = new Refusal('invalid', 'outputParameters must be the text of a JSON object of strings');
  const parsed = tryParseJson(textAt(body, 'outputParameters') || '{}') as Json | undefined;
  if (!isObject(parsed)) throw malformed;
  return Object.entries(parsed).map(([name, value]) => {
    if (typeof value !== 'string') throw malformed;
    return { name, value };
  });
}

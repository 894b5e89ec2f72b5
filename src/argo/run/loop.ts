import { outcomeOfFault } from '../../dialect/index.ts';
import { fanOut, wentWrong, type Scope } from '../../kernel/index.ts';
import { DiagnosticError } from '../../manifests/index.ts';
import type { Gathered, NodeOutcome } from '../model/journal.ts';
import { compact } from '../model/raw-json.ts';
import type { Bindings } from '../references/bindings.ts';
import { mayRead } from '../references/mentions.ts';
import type { Call } from '../schema/template.ts';
import { DAEMON_RETIRED, whyCutShort } from './boundary.ts';
import type { Boundary, Ended, OnStart, Release } from './context.ts';
import { itemFrame, itemsOf, itemSuffix, type Items } from './items.ts';
import { failed, isTolerated } from './outcomes.ts';
import { withGlobals } from './values/globals.ts';
import { skipUnless } from './when.ts';

export interface Loop {
  readonly call: Call;
  readonly bindings: Bindings;
  readonly gathersResults: boolean;
  readonly release: Release;
  readonly onStart?: OnStart;
  readonly runItem: (
    boundary: Boundary,
    item: { readonly segment: string; readonly suffix: string; readonly bindings: Bindings },
  ) => Promise<Ended | undefined>;
}

/** The body of a looped step or task. */
export async function runLoop(scope: Scope, outer: Boundary, loop: Loop): Promise<NodeOutcome> {
  const { call } = loop;
  const { run, limiters } = outer;
  const bindings = await withGlobals(scope, 'globals', run, loop.bindings, [call]);
  let items: Items;
  try {
    items = await itemsOf(scope, call, bindings);
  } catch (fault) {
    // What a skipped loop would have gone through doesn't matter.
    const { when } = call;
    const skipped =
      fault instanceof DiagnosticError && when && !mayRead(when, 'item') && (await skipUnless(scope, when, bindings));
    if (skipped) return skipped;
    throw fault;
  }
  if (items.count === 0) return { phase: 'skipped', message: 'Skipped, empty params', result: { empty: true } };
  const excess = run.extent.addCalls(items.count, call.name.span);
  if (excess) throw excess;
  loop.onStart?.(['Running']);

  // The loop's node lasts as long as the daemons among its items, so a loop that fails must end them.
  const over = new AbortController();
  const boundary: Boundary = { ...outer, over: over.signal, lingering: [] };
  const overrunBefore = run.extent.overrun;
  const ends = await fanOut(scope, {
    count: items.count,
    segmentOf: String,
    limiters: run.pods ? [...limiters, run.pods] : limiters,
    visit(index) {
      // The items that are left would each meet the same limit.
      if (run.extent.overrun !== overrunBefore && !scope.hasStarted(String(index))) return Promise.resolve(undefined);
      const json = items.at(index);
      const seen = { ...bindings, item: itemFrame(json, items.produced) };
      return loop.runItem(boundary, { segment: String(index), suffix: itemSuffix(index, json), bindings: seen });
    },
  });
  const outcome = verdictOn(ends, loop, whyCutShort(scope, outer) ?? run.extent.overrun?.message);
  if (wentWrong(outcome)) over.abort(DAEMON_RETIRED);
  else if (ends.some((ended) => ended?.stopped !== undefined)) loop.release(outcome.result);
  await Promise.all(boundary.lingering);
  return outcome;
}

export function gather(ends: readonly (NodeOutcome | undefined)[]): Gathered {
  const succeeded = ends.flatMap((ended) => (ended?.phase === 'succeeded' ? [ended.result.outputs] : []));
  return {
    results: succeeded.flatMap((outputs) => outputs?.result ?? []),
    parameters: succeeded.flatMap((outputs) => (outputs?.parameters?.length ? [outputs.parameters] : [])),
    anySucceeded: succeeded.length > 0,
    allFailed: ends.every((ended) => ended?.phase === 'failed'),
  };
}

function verdictOn(ends: readonly (Ended | undefined)[], loop: Loop, cause: string | undefined): NodeOutcome {
  const { call } = loop;
  const ran = ends.filter((ended) => ended !== undefined);
  const gathered = gather(ends);
  const wrong = ran.filter(wentWrong);
  const blamed = wrong.findLast((ended) => !isTolerated(call, ended)) ?? wrong.at(-1);
  if (blamed)
    return { phase: blamed.phase, message: `${wrong.length} of ${ends.length} items failed`, result: { gathered } };
  if (ran.length < ends.length) return failed(cause, { gathered });
  const word = loop.gathersResults ? gathered.results.find((result) => compact(result) === undefined) : undefined;
  if (word === undefined) return { phase: 'succeeded', result: { gathered } };
  const message = `the results of a loop are gathered as JSON, but one is ${JSON.stringify(word.slice(0, 80))}`;
  const hint = 'print JSON, with a string in double quotes, or use an output parameter';
  return outcomeOfFault(new DiagnosticError('invalid-value', call.name.span, message, hint), { gathered });
}

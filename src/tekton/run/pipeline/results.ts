import { outcomeOfFault } from '../../../dialect/index.ts';
import type { Outcome } from '../../../kernel/index.ts';
import { needsIn } from '../../bind/dependencies.ts';
import type { RunEnding } from '../../journal.ts';
import type { Bindings, NamedData } from '../../variables/bindings.ts';
import { expandValue, settle } from '../../variables/expand.ts';
import { knownText, type Data, type Fragments, type Value } from '../../variables/value.ts';
import type { PipelineState } from './pipeline-task.ts';
import { isMissing } from './skipping.ts';

/** A result that a skipped or failed task didn't write is left out. One that a successful task didn't write fails the run. */
export function withResults(verdict: Outcome<RunEnding>, { pipeline, ended }: PipelineState): Outcome<RunEnding> {
  const at: Bindings = { ...pipeline.bindings, section: 'results' };
  const results: NamedData[] = [];
  let outcome = verdict;
  for (const { name, value } of pipeline.call.definition.spec.results ?? []) {
    if (needsIn(value).some((need) => isMissing(need, ended) && ended.get(need.task)?.verdict !== 'succeeded'))
      continue;
    try {
      results.push({ name: name.value, value: dataOf(expandValue(value, at), at) });
    } catch (caught) {
      const fault = outcomeOfFault(caught, { reason: 'CouldntGetPipelineResult' });
      if (outcome.phase === 'succeeded') outcome = fault;
    }
  }
  return { ...outcome, result: { ...outcome.result, results } };
}

function dataOf(value: Value, at: Bindings): Data {
  const text = (fragments: Fragments) => knownText(settle(fragments, at)) ?? '';
  if (value.type === 'array') return value.items.map(text);
  if (value.type === 'object') return Object.fromEntries([...value.entries].map(([key, item]) => [key, text(item)]));
  return value.type === 'string' ? text(value.text) : '';
}

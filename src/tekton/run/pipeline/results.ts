import { outcomeOfFault } from '../../../dialect/index.ts';
import type { Outcome } from '../../../kernel/index.ts';
import { needsIn } from '../../bind/dependencies.ts';
import type { RunEnding } from '../../journal.ts';
import type { Bindings, NamedData } from '../../variables/bindings.ts';
import { expandValue, settle } from '../../variables/expand.ts';
import { dataOf, knownText } from '../../variables/value.ts';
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
      const data = dataOf(expandValue(value, at), (text) => knownText(settle(text, at)) ?? '');
      results.push({ name: name.value, value: data ?? '' });
    } catch (caught) {
      const fault = outcomeOfFault(caught, { reason: 'CouldntGetPipelineResult' });
      if (outcome.phase === 'succeeded') outcome = fault;
    }
  }
  return { ...outcome, result: { ...outcome.result, results } };
}

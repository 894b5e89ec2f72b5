import { fanOut, type Outcome, type Scope } from '../../../kernel/index.ts';
import { clipped } from '../../../text/index.ts';
import type { Combination } from '../../bind/matrix.ts';
import type { RunEnding } from '../../journal.ts';
import { mergeArtifacts } from '../../results.ts';
import { isChildPipeline, type PipelineTask } from '../../schema/pipeline.ts';
import { knownText } from '../../variables/value.ts';

/** Runs each combination in a node of its own. One that fails doesn't stop the others. */
export async function runMatrix(
  scope: Scope,
  task: PipelineTask,
  combinations: readonly Combination[],
  start: (cell: Scope, combination: Combination, index: number) => Promise<Outcome<RunEnding>>,
): Promise<Outcome<RunEnding>> {
  const kind = isChildPipeline(task) ? 'PipelineRun' : 'TaskRun';
  const segmentOf = (index: number) => `combination:${index}`;
  const visit = (index: number) => {
    const combination: Combination = combinations[index] ?? new Map();
    const values = [...combination.values()].map(({ text }) => shortened(knownText(text)));
    const name = `${task.name.value}-${index} (${values.join(', ')})`;
    return scope.node({ segment: segmentOf(index), name, kind }, (cell) => start(cell, combination, index));
  };
  return gathered(await fanOut(scope, { count: combinations.length, segmentOf, visit }));
}

function shortened(text = ''): string {
  return clipped(text, 40).replace(/\s+/g, ' ');
}

/** Each result becomes an array, in the order of the combinations. */
export function gathered(outcomes: readonly Outcome<RunEnding>[]): Outcome<RunEnding> {
  const arrays = new Map<string, string[]>();
  for (const { name, value } of outcomes.flatMap(({ result }) => result.results ?? [])) {
    if (typeof value !== 'string') continue;
    if (!arrays.has(name)) arrays.set(name, []);
    arrays.get(name)?.push(value);
  }
  const failures = outcomes.filter(({ phase }) => phase !== 'succeeded');
  const result = {
    reason: (failures[0] ?? outcomes[0])?.result.reason ?? 'Succeeded',
    results: [...arrays].map(([name, value]) => ({ name, value })),
    artifacts: mergeArtifacts(outcomes.map((outcome) => outcome.result.artifacts)),
  };
  if (failures.length === 0) return { phase: 'succeeded', result };
  return { phase: 'failed', message: `${failures.length} of ${outcomes.length} combinations failed`, result };
}

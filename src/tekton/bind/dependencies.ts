import type { Span } from '../../manifests/index.ts';
import type { PipelineTask } from '../schema/pipeline.ts';
import { matchesIn } from '../variables/match.ts';
import { spanOfReference } from '../variables/parse.ts';
import { inputsOf, type BoundPipeline } from './pipeline.ts';
import { workspacesUsedBy } from './pipeline-task.ts';

/** A task that must end first. */
export interface Need {
  readonly task: string;
  /** Which it must have written. */
  readonly result?: string;
  /** Worked out only for a message, since finding a place inside a script costs a pass over it. */
  span(): Span;
}

/** Every reference to a task is an edge, wherever it stands. Nothing else orders tasks but `runAfter` and `from`. */
export function needsOf(pipeline: BoundPipeline, task: PipelineTask): Need[] {
  const bindings = workspacesUsedBy(pipeline, task).map((name) => pipeline.workspaces.get(name)?.written);
  const named = [...(task.runAfter ?? []), ...inputsOf(task).flatMap(({ from = [] }) => from)];
  return [
    ...named.map(({ value, span }) => ({ task: value, span: () => span })),
    // A child pipeline's references are to its own tasks.
    ...needsIn([{ ...task, pipelineSpec: undefined }, bindings]),
  ];
}

export function needsIn(decoded: unknown): Need[] {
  return matchesIn(decoded).flatMap(({ variable: { needs }, names: [task = '', name], reference }) =>
    needs ? { task, result: needs === 'result' ? name : undefined, span: () => spanOfReference(reference) } : [],
  );
}

export function graphOf(needs: ReadonlyMap<string, readonly Need[]>): Map<string, string[]> {
  return new Map([...needs].map(([name, all]) => [name, all.map(({ task }) => task)]));
}

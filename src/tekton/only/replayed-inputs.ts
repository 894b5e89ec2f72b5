// The params of a task that runs alone: those of the command line, else the recorded ones, else the written ones.
import { byName } from '../../dialect/index.ts';
import { Report, type Text } from '../../manifests/index.ts';
import type { GivenParam, Setup } from '../bind/call.ts';
import { paramsOfRun } from '../bind/options.ts';
import type { PipelineCall } from '../bind/pipeline.ts';
import { paramsOf, type Child, type TaskSite } from '../bind/pipeline-task.ts';
import type { Definition } from '../definitions.ts';
import { withRecorded } from '../recall/bound-run.ts';
import type { Evidence } from '../recall/export.ts';
import { isFromStatus } from '../recall/recorded-definitions.ts';
import { valueOfReference } from '../recall/values.ts';
import { parseResult } from '../results.ts';
import type { PipelineTask } from '../schema/pipeline.ts';
import type { TaskSpec } from '../schema/task.ts';
import type { EndedTask, PipelineProgress } from '../variables/bindings.ts';
import { isParam, matchesIn, resultsReadBy, type Match } from '../variables/match.ts';
import { spanOfReference } from '../variables/parse.ts';

const SUCCEEDED: EndedTask = { status: 'Succeeded', reason: 'Succeeded' };

/** The name by which `-p` sets a param or a result. */
function optionFor(match: Match): string {
  const [first = '', second] = match.names;
  return isParam(match) ? first : `tasks.${first}.results.${second}`;
}

/** Lays `-p tasks.TASK.results.NAME=VALUE` over what was recorded. Gives the names that can be set so. */
export function withGivenResults(recorded: PipelineProgress, task: PipelineTask, { run }: Setup) {
  const ended = new Map(recorded.ended);
  const names: string[] = [];
  for (const match of resultsReadBy(task)) {
    const [producer = '', name = ''] = match.names;
    names.push(optionFor(match));
    const text = run?.options.params.get(optionFor(match))?.value;
    if (text === undefined) continue;
    const value = (match.selector && (parseResult('array', text) ?? parseResult('object', text))) ?? text;
    const before = ended.get(producer) ?? SUCCEEDED;
    const others = before.results?.filter((result) => result.name !== name) ?? [];
    ended.set(producer, { ...before, results: [...others, { name, value }] });
  }
  return { progress: { ...recorded, ended }, names };
}

/** `param` is the task's own param that holds what is written, if one does. */
export function refuseUnrecorded(written: unknown, { pipeline, at }: TaskSite, param?: string): void {
  const quiet = { ...at, report: new Report() };
  for (const match of matchesIn(written)) {
    const { variable, reference, names } = match;
    if (!variable.pattern.startsWith('tasks.')) continue;
    const hasEnded = !variable.needs || at.pipeline?.progress?.ended.has(names[0] ?? '');
    if (hasEnded && valueOfReference(reference, quiet) !== undefined) continue;
    const option = param ?? (variable.needs === 'result' ? optionFor(match) : undefined);
    const ways = [...(option ? [`pass -p ${option}=VALUE`] : []), 'give an export of the run with its TaskRuns'];
    const message = `$(${reference.body}) was never recorded, and --only runs no other task`;
    pipeline.setup.report.error('unrecorded-input', spanOfReference(reference), message, ways.join(', or '));
  }
}

export function replayedParams(
  child: Child,
  definition: Definition<TaskSpec>,
  evidence: Evidence | undefined,
  whole: PipelineCall,
): Map<string, GivenParam> {
  const { setup } = child.pipeline;
  const options = setup.run?.options.params ?? new Map<string, Text>();
  const written = paramsOf(child);
  const recorded = withRecorded(new Map(), evidence);
  const ofPipeline = new Set([...byName(whole.definition.spec.params).keys(), ...whole.params.keys()]);
  const typed = paramsOfRun(definition.spec.params, child.task.params, setup);
  const params = new Map<string, GivenParam>();
  for (const name of new Set([...written.keys(), ...recorded.keys(), ...typed.keys()])) {
    const reads = matchesIn(written.get(name)?.written);
    const isChanged = reads.some((match) => options.has(optionFor(match)));
    // A name that the pipeline has too reaches the task the usual way, if there is one.
    const isOwn = options.has(name) && !(ofPipeline.has(name) && isChanged);
    const given = isOwn ? typed.get(name) : isChanged ? written.get(name) : (recorded.get(name) ?? written.get(name));
    if (given === written.get(name))
      refuseUnrecorded(given?.written, child, isOwn || ofPipeline.has(name) ? undefined : name);
    if (given) params.set(name, { ...given, written: undefined });
  }
  refuseIdleOptions(child, (name) =>
    params.has(name) ? definition : ofPipeline.has(name) ? whole.definition : undefined,
  );
  return params;
}

/** `takerOf` gives the definition whose param an option sets. */
function refuseIdleOptions(
  { pipeline: { setup } }: Child,
  takerOf: (name: string) => Definition<unknown> | undefined,
): void {
  for (const [name, { span }] of setup.run?.options.params ?? []) {
    const taker = takerOf(name);
    if (!taker || !isFromStatus(taker)) continue;
    if (matchesIn(taker.spec).some((match) => isParam(match) && match.names[0] === name)) continue;
    const kind = taker.resource.kind.value;
    const message = `the export holds the ${kind} with its params filled in, so this would change nothing`;
    setup.report.error('unknown-option', span, message, `pass the ${kind}'s file too`);
  }
}

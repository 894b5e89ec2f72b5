import { byName, perObject } from '../../dialect/index.ts';
import { didYouMean, placeOf } from '../../manifests/index.ts';
import { ARTIFACTS_OUTPUT, exitCodeFile, RESULTS_FOLDER, stepResultFile } from '../layout.ts';
import { isChildPipeline, isMatrixed, type PipelineTask } from '../schema/pipeline.ts';
import type {
  Bindings,
  EndedTask,
  NamedData,
  Params,
  PipelineFacts,
  StepFacts,
  TaskFacts,
  WorkspaceFacts,
} from './bindings.ts';
import { spanOfReference } from './parse.ts';
import {
  ANYTHING,
  dataValue,
  declaredValue,
  pathValue,
  problem,
  stringValue,
  type OutputPart,
  type Problem,
  type Reference,
  type Value,
} from './value.ts';

export type Found = Value | Problem;

function named<T>(what: string, name: string, known: ReadonlyMap<string, T>, then: (found: T) => Found): Found {
  const found = known.get(name);
  return found ? then(found) : problem(`${what} "${name}" is not declared`, didYouMean(name, known.keys()));
}

const dottedNamesOf = perObject((params: Params) => [...params.names()].filter((name) => name.includes('.')));

export function param(params: Params, name: string): Found {
  const found = params.get(name);
  if (found) return found;
  const dotted = dottedNamesOf(params).find((known) => known.startsWith(`${name}.`));
  const hint = dotted ? `a name with a dot needs brackets: $(params["${dotted}"])` : didYouMean(name, params.names());
  return problem(`param "${name}" is not declared`, hint);
}

export function workspace(task: TaskFacts, name: string, read: (workspace: WorkspaceFacts) => Value): Found {
  return named('workspace', name, task.workspaces, read);
}

/** A task's own workspace hides the pipeline's. One that neither has is left to the task that receives the value. */
export function workspaceBound({ task, pipeline }: Bindings, name: string): Found | undefined {
  const asValue = ({ bound }: WorkspaceFacts) => stringValue(bound?.toString());
  const outer = task?.workspaces.has(name) ? undefined : pipeline?.workspaces.get(name);
  return outer ? asValue(outer) : task && workspace(task, name, asValue);
}

export function resultPath(task: TaskFacts, name: string): Found {
  return named('result', name, task.results, () => pathValue(`${RESULTS_FOLDER}/${name}`));
}

export function stepResultPath({ results, container }: StepFacts, name: string): Found {
  const path = pathValue(stepResultFile(container, name));
  return results ? named('step result', name, results, () => path) : path;
}

export function exitCodePath(task: TaskFacts, container: string): Found {
  if (container.startsWith('step-') && task.steps.has(container.slice(5))) return pathValue(exitCodeFile(container));
  const containers = [...task.steps.values()].map((step) => step.container);
  const hint = task.steps.has(container) ? `write "step-${container}"` : didYouMean(container, containers);
  return problem(`no step is called "${container}"`, hint);
}

function earlierStep(task: TaskFacts, reader: StepFacts, name: string, then: (step: StepFacts) => Found): Found {
  return named('step', name, task.steps, (step) =>
    step.index < reader.index ? then(step) : problem(`step "${name}" has not run yet`, 'steps run in the order listed'),
  );
}

function outputOf({ container }: StepFacts, output: string, reference: Reference): OutputPart {
  return { kind: 'output', container, output, origin: `${placeOf(spanOfReference(reference))}: $(${reference.body})` };
}

export function stepResult(
  task: TaskFacts,
  reader: StepFacts,
  [from = '', name = '']: readonly string[],
  at: Reference,
) {
  return earlierStep(task, reader, from, (step) =>
    step.results
      ? named('step result', name, step.results, (spec) => declaredValue(spec, outputOf(step, name, at)))
      : ANYTHING,
  );
}

export function stepArtifact(task: TaskFacts, reader: StepFacts, names: readonly string[], at: Reference) {
  const [from = '', direction = '', name] = names;
  const select = [direction, name === undefined ? 0 : { name }, 'values'];
  return earlierStep(task, reader, from, (step) => stringValue({ ...outputOf(step, ARTIFACTS_OUTPUT, at), select }));
}

export function resource(task: TaskFacts, direction: string, name = '', attribute = ''): Found {
  const slots = task.resources[direction === 'outputs' ? 'outputs' : 'inputs'];
  return named(`${direction.slice(0, -1)} resource`, name, slots, ({ path, attributes }) => {
    if (attribute === 'path') return path === '' ? stringValue('') : pathValue(path);
    if (!attributes || attributes.has(attribute)) return stringValue(attributes?.get(attribute));
    return problem(`resource "${name}" has no "${attribute}"`, didYouMean(attribute, ['path', ...attributes.keys()]));
  });
}

export function pipelineTask(pipeline: PipelineFacts, name: string, then: (task: PipelineTask) => Found): Found {
  if (!pipeline.finally.has(name) || pipeline.tasks.has(name)) return named('task', name, pipeline.tasks, then);
  const hint = `only the pipeline's results can read it, as $(finally.${name}.results.NAME)`;
  return problem(`"${name}" is a finally task`, hint);
}

export function finallyResult(pipeline: PipelineFacts, task: string, name: string): Found {
  return named('finally task', task, pipeline.finally, (found) => taskResult(pipeline, found, name));
}

const resultsByName = perObject(({ results }: EndedTask) => new Map(results?.map((result) => [result.name, result])));

export function resultNamed(task: EndedTask | undefined, name: string): NamedData | undefined {
  return task && resultsByName(task).get(name);
}

export function taskResult(pipeline: PipelineFacts, task: PipelineTask, name: string): Found {
  const what = `task "${task.name.value}"`;
  if (isChildPipeline(task)) return problem(`${what} runs a pipeline, whose results Tekton doesn't pass on`);
  if (pipeline.progress) {
    const written = resultNamed(pipeline.progress.ended.get(task.name.value), name);
    return written ? dataValue(written.value) : problem(`${what} did not write its result "${name}"`);
  }
  const declared = pipeline.declaredResults(task);
  if (!declared) return ANYTHING;
  const spec = byName(declared).get(name);
  if (!spec) {
    const names = declared.map((result) => result.name.value);
    return problem(`${what} has no result "${name}"`, didYouMean(name, names) ?? 'declare it under "results"');
  }
  if (!isMatrixed(task)) return declaredValue(spec);
  if (spec.type === 'string') return declaredValue({ type: 'array' });
  return problem(`a matrix gathers only string results, and "${name}" is an ${spec.type}`);
}

export function taskArtifact(pipeline: PipelineFacts, [task = '', direction, name]: readonly string[]): Found {
  return pipelineTask(pipeline, task, () => {
    if (!pipeline.progress) return stringValue(undefined);
    const all = pipeline.progress.ended.get(task)?.artifacts?.[direction === 'inputs' ? 'inputs' : 'outputs'];
    const found = all?.find((artifact) => name === undefined || artifact.name === name);
    if (found) return dataValue(JSON.stringify(found.values));
    return problem(`task "${task}" has no ${name ? `"${name}"` : 'artifact'} among its ${direction}`);
  });
}

/** The number of a matrix's combinations or, given `result`, of those that wrote it. */
export function matrixLength(pipeline: PipelineFacts, name: string, result?: string): Found {
  return pipelineTask(pipeline, name, (task) => {
    if (!isMatrixed(task)) return problem(`task "${name}" has no matrix`);
    const { progress } = pipeline;
    if (result === undefined) return stringValue(progress && String(progress.ended.get(name)?.combinations ?? 0));
    const gathered = taskResult(pipeline, task, result);
    if (progress) return stringValue(String(gathered.type === 'array' ? gathered.items.length : 0));
    return gathered.type === 'problem' ? gathered : stringValue(undefined);
  });
}

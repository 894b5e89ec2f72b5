import { didYouMean, spanOf, textsIn } from '../../manifests/index.ts';
import type { Setup } from '../bind/call.ts';
import { combinationsOf } from '../bind/matrix.ts';
import { bindParams } from '../bind/params.ts';
import {
  conditionCallsOf,
  paramsOf,
  pipelineCallOf,
  pipelineOf,
  taskCallOf,
  taskOf,
  workspacesOf,
  type Child,
  type TaskSite,
} from '../bind/pipeline-task.ts';
import { bindingsOfTask, bindPipeline, type BoundPipeline, type PipelineCall } from '../bind/pipeline.ts';
import { continuesOnError } from '../bind/task.ts';
import { bindWorkspaces } from '../bind/workspaces.ts';
import type { Definition } from '../definitions.ts';
import { byName } from '../schema/fields.ts';
import { allTasksOf, isMatrixed, MAX_NESTING, type PipelineSpec, type PipelineTask } from '../schema/pipeline.ts';
import type { TaskSpec } from '../schema/task.ts';
import type { Bindings } from '../variables/bindings.ts';
import { expandValue } from '../variables/expand.ts';
import { matchesIn } from '../variables/match.ts';
import { partsOf, spanOfReference } from '../variables/parse.ts';
import { resolverFor } from '../variables/resolver.ts';
import { checkPipelineRules } from './pipeline-rules.ts';
import { checkTask } from './task.ts';
import { checkGuard } from './texts.ts';

const FOREIGN_VARIABLE = /\$\([\w-]+\)/g;

/**
 * Child pipelines are followed once each, so that a check can't take longer than reading the files. Where params
 * may choose a remote definition, a run follows each once for every set of values.
 */
interface Trail {
  readonly ancestors: readonly PipelineSpec[];
  readonly followed: Map<PipelineSpec, Set<string>>;
}

export function checkPipeline(
  call: PipelineCall,
  setup: Setup,
  trail: Trail = { ancestors: [], followed: new Map() },
): void {
  const { spec } = call.definition;
  const pipeline = bindPipeline(call, setup);
  checkPipelineRules(pipeline);
  const below = { ...trail, ancestors: [...trail.ancestors, spec] };
  for (const task of allTasksOf(spec)) checkPipelineTask(pipeline, task, below);
  for (const { value } of spec.results ?? []) expandValue(value, { ...pipeline.bindings, section: 'results' });
  for (const { pipelineTaskName: name } of call.settings.taskRunSpecs ?? []) {
    if (pipeline.facts.tasks.has(name.value) || pipeline.facts.finally.has(name.value)) continue;
    const hint = didYouMean(name.value, [...pipeline.facts.tasks.keys(), ...pipeline.facts.finally.keys()]);
    setup.report.error('unknown-name', name.span, `the pipeline has no task "${name.value}"`, hint);
  }
}

function checkPipelineTask(pipeline: BoundPipeline, task: PipelineTask, trail: Trail): void {
  const at = bindingsOfTask(pipeline, task);
  const site = { pipeline, task, at };
  const resolve = resolverFor(() => at);
  for (const guard of task.when ?? []) checkGuard(guard, resolve);
  if (continuesOnError(task.onError, at) && task.retries) {
    at.report.error('conflict', spanOf(task, 'retries'), `"retries" can't be used with "onError: continue"`);
  }
  checkGathering(site);
  warnOfForeignVariables(task, at);
  for (const call of conditionCallsOf(site)) checkTask(call, pipeline.setup);
  for (const { value } of (task.taskRef ?? task.pipelineRef)?.params ?? []) expandValue(value, at);

  const [definition, nested] = [taskOf(site), pipelineOf(site)];
  if (definition) checkOptionalWorkspaces(site, definition.spec);
  if (definition) checkEnums(site, definition.spec);
  const combinations = combinationsOf(task, at);
  for (const combination of combinations) {
    const child = { ...site, combination };
    if (definition) checkTask(taskCallOf(child, definition), pipeline.setup);
    else if (nested) checkChildPipeline(child, nested, trail);
  }
  if (combinations.length === 0 || !(definition ?? nested)) {
    for (const given of paramsOf({ ...site, combination: new Map() }).values()) given.value(at);
    workspacesOf(site);
  }
}

function checkChildPipeline(child: Child, definition: Definition<PipelineSpec>, trail: Trail): void {
  const { setup } = child.pipeline;
  const call = pipelineCallOf(child, definition);
  const followed = trail.followed.get(definition.spec) ?? new Set();
  const values = setup.run && setup.definitions.hasResolvers ? valuesOf(call, child.at) : '';
  if (trail.ancestors.includes(definition.spec) || trail.ancestors.length > MAX_NESTING) {
    const fault = trail.ancestors.includes(definition.spec)
      ? 'runs a pipeline that it is part of'
      : `nests more than ${MAX_NESTING} deep`;
    setup.report.error('cycle', spanOf(child.task, 'pipelineRef'), `task "${child.task.name.value}" ${fault}`);
  } else if (followed.has(values)) {
    bindParams(call, { ...child.at, pipelineTask: undefined }, setup);
    bindWorkspaces(call, setup);
  } else {
    trail.followed.set(definition.spec, followed.add(values));
    checkPipeline(call, setup, trail);
  }
}

function valuesOf({ params, outer }: PipelineCall, at: Bindings): string {
  const given = [...params].map(([name, param]) => [name, param.value(at)]);
  const seen = [...(outer?.params.names() ?? [])].map((name) => [name, outer?.params.get(name)]);
  return JSON.stringify([given, seen], (key, value: unknown) =>
    key === 'within' ? undefined : value instanceof Map ? [...value] : value,
  );
}

/** Tekton's newest releases refuse these, where older ones passed them on as text. */
function warnOfForeignVariables({ params, when, matrix }: PipelineTask, { report }: Bindings): void {
  for (const text of textsIn([params, when, matrix])) {
    for (const { 0: written, index } of text.value.matchAll(FOREIGN_VARIABLE)) {
      const hint = "for a shell's variable write ${NAME}, since Tekton's webhook may refuse this";
      report.warning(
        'foreign-variable',
        text.spanOf(index, index + written.length),
        `${written} is none of Tekton's variables`,
        hint,
      );
    }
  }
}

/** In `params`, Tekton takes the results of a matrix only as a whole. */
function checkGathering({ pipeline, task, at }: TaskSite): void {
  for (const { variable, names, selector, reference } of matchesIn(task.params)) {
    const producer = variable.needs === 'result' ? pipeline.facts.tasks.get(names[0] ?? '') : undefined;
    if (!producer || !isMatrixed(producer) || selector === 'all') continue;
    const message = `task "${producer.name.value}" has a matrix, so its results can be passed on only all together`;
    at.report.error(
      'wrong-type',
      spanOfReference(reference),
      message,
      `write $(tasks.${names[0]}.results.${names[1]}[*])`,
    );
  }
}

function checkOptionalWorkspaces({ pipeline, task, at }: TaskSite, callee: TaskSpec): void {
  const { spec } = pipeline.call.definition;
  for (const { name, workspace } of task.workspaces ?? []) {
    const needed = byName(callee.workspaces).get(name.value);
    if (!workspace || !needed || needed.optional || !byName(spec.workspaces).get(workspace.value)?.optional) continue;
    const message = `workspace "${workspace.value}" is optional, but task "${task.name.value}" can't do without it`;
    at.report.error('conflict', workspace.span, message);
  }
}

/** Whatever a pipeline's param allows must be something that the task can take. */
function checkEnums({ pipeline, task, at }: TaskSite, callee: TaskSpec): void {
  const { spec } = pipeline.call.definition;
  for (const wanted of callee.params?.filter((param) => param.enum?.length) ?? []) {
    const given = byName(task.params).get(wanted.name.value)?.value;
    const [match] = given?.type === 'string' && partsOf(given.text).length === 1 ? matchesIn(given) : [];
    const source =
      match?.variable.pattern === 'params.NAME' ? byName(spec.params).get(match.names[0] ?? '') : undefined;
    const stray = source?.enum?.find((choice) => !wanted.enum?.some(({ value }) => value === choice.value));
    if (!stray) continue;
    const message = `"${stray.value}" is not in the enum of param "${wanted.name.value}" of task "${task.name.value}"`;
    at.report.error('invalid-value', stray.span, message);
  }
}

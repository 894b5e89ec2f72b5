// What Tekton's webhook asks of a Pipeline's shape, beyond what the schema says.
import { byName, checkUnique } from '../../dialect/index.ts';
import { findCycle } from '../../kernel/index.ts';
import { didYouMean, spanOf, type Located, type Report, type Text } from '../../manifests/index.ts';
import { graphOf, needsOf } from '../bind/dependencies.ts';
import { inputsOf, isCustomTask, type BoundPipeline } from '../bind/pipeline.ts';
import { allTasksOf, isChildPipeline, type PipelineTask } from '../schema/pipeline.ts';
import { resultsReadBy } from '../variables/match.ts';

const MOST_SHOWN = 12;
const ONLY_FOR_TASK_RUNS = [
  'serviceAccountName',
  'podTemplate',
  'computeResources',
  'stepSpecs',
  'sidecarSpecs',
] as const;

export function checkPipelineRules(pipeline: BoundPipeline): void {
  const { spec } = pipeline.call.definition;
  const { report } = pipeline.setup;
  const all = allTasksOf(spec);
  checkUnique(
    'task',
    all.map(({ name }) => name),
    report,
  );
  if (!spec.tasks?.length && (spec.finally?.length || Object.keys(spec).length === 0)) {
    report.error('missing-field', spanOf(spec, 'finally'), 'a pipeline needs at least one item in "tasks"');
  }
  for (const task of spec.finally ?? []) checkFinallyTask(task, report);
  for (const task of all) {
    for (const name of task.runAfter ?? []) earlierTask(pipeline, name);
    checkResourceUses(pipeline, task);
    checkMatrixNames(task, report);
    if (isChildPipeline(task)) warnOfTaskSettings(pipeline, task);
    if (isCustomTask(task)) checkCustomTask(task, report);
  }
  for (const result of spec.results ?? []) {
    if (resultsReadBy(result.value).length > 0) continue;
    const message = `result "${result.name.value}" must take its value from a task's result`;
    report.error('invalid-value', spanOf(result, 'value'), message, 'write $(tasks.TASK.results.NAME)');
  }
  checkForCycle(pipeline);
}

function checkFinallyTask(task: PipelineTask, report: Report): void {
  const ordered =
    task.runAfter?.[0] ?? task.conditions?.[0]?.conditionRef ?? inputsOf(task).find(({ from }) => from?.length)?.name;
  if (!ordered) return;
  const message = `a finally task can't have "runAfter", "from" or "conditions"`;
  report.error('conflict', ordered.span, message, 'finally tasks all start together, when the others have ended');
}

function earlierTask({ facts, setup }: BoundPipeline, { value, span }: Text): PipelineTask | undefined {
  const found = facts.tasks.get(value);
  if (found) return found;
  if (facts.finally.has(value))
    setup.report.error('conflict', span, `"${value}" is a finally task, so nothing runs after it`);
  else
    setup.report.error('unknown-name', span, `task "${value}" is not declared`, didYouMean(value, facts.tasks.keys()));
  return undefined;
}

function checkResourceUses(pipeline: BoundPipeline, task: PipelineTask): void {
  const { report } = pipeline.setup;
  for (const { resource, from = [] } of [...inputsOf(task), ...(task.resources?.outputs ?? [])]) {
    const declared = byName(pipeline.call.definition.spec.resources);
    if (!declared.has(resource.value)) {
      const hint = didYouMean(resource.value, declared.keys());
      report.error('unknown-name', resource.span, `the pipeline has no resource "${resource.value}"`, hint);
    }
    for (const name of from) {
      const earlier = earlierTask(pipeline, name);
      if (!earlier || earlier.resources?.outputs?.some((output) => output.resource.value === resource.value)) continue;
      report.error(
        'invalid-value',
        name.span,
        `task "${name.value}" doesn't have "${resource.value}" among its outputs`,
      );
    }
  }
}

function checkMatrixNames({ matrix, params }: PipelineTask, report: Report): void {
  if (!matrix) return;
  const plain = byName(params);
  for (const { name } of [...(matrix.params ?? []), ...(matrix.include ?? []).flatMap((extra) => extra.params ?? [])]) {
    if (plain.has(name.value)) report.error('conflict', name.span, `"${name.value}" is in both "matrix" and "params"`);
  }
}

/** Tekton accepts these on a task that runs a pipeline, and drops them. */
function warnOfTaskSettings({ taskRunSpecs, setup }: BoundPipeline, task: PipelineTask): void {
  const warn = (holder: Located, field: string) => {
    const message = `"${field}" has no effect on task "${task.name.value}", which runs a pipeline`;
    setup.report.warning('no-effect', spanOf(holder, field), message);
  };
  if (task.retries) warn(task, 'retries');
  if (task.resources) warn(task, 'resources');
  for (const settings of taskRunSpecs.get(task.name.value) ?? []) {
    for (const field of ONLY_FOR_TASK_RUNS) if (settings[field]) warn(settings, field);
  }
}

function checkCustomTask({ taskRef, taskSpec }: PipelineTask, report: Report): void {
  const custom = taskRef ?? taskSpec;
  if (!custom) return;
  if (taskSpec?.steps?.length) {
    report.error('conflict', spanOf(taskSpec, 'steps'), `"steps" can't be used with "apiVersion" or "kind"`);
  } else if (!custom.kind || !/^[^/]+\/[^/]+$/.test(custom.apiVersion?.value ?? '')) {
    report.error('missing-field', spanOf(custom), 'a custom task needs "kind", and "apiVersion" as GROUP/VERSION');
  }
}

function checkForCycle(pipeline: BoundPipeline): void {
  const needs = new Map([...pipeline.facts.tasks].map(([name, task]) => [name, needsOf(pipeline, task)]));
  const cycle = findCycle(graphOf(needs));
  const edge = cycle && needs.get(cycle[0] ?? '')?.find(({ task }) => task === cycle[1]);
  if (!cycle || !edge) return;
  const shown = cycle.length > MOST_SHOWN ? [...cycle.slice(0, MOST_SHOWN), '...', cycle[0]] : cycle;
  const hint = '"runAfter" and every reference to a result make a task wait';
  pipeline.setup.report.error(
    'cycle',
    edge.span(),
    `tasks wait for each other in a circle: ${shown.join(' -> ')}`,
    hint,
  );
}

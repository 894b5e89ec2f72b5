// What Tekton accepts, and then runs differently.
import { byName } from '../../dialect/index.ts';
import { spanOf, type Report } from '../../manifests/index.ts';
import { allTasksOf, type PipelineSpec, type PipelineTask } from '../schema/pipeline.ts';
import { DEFAULT_TIMEOUT_MS, type PipelineRunSpec } from '../schema/runs.ts';
import type { TaskSpec } from '../schema/task.ts';
import { resultsReadBy } from '../variables/match.ts';
import { spanOfReference } from '../variables/parse.ts';

/** Names are sorted as text, so `-10` comes before `-2`. */
const MOST_IN_ORDER = 10;

export function checkTaskBehaviour({ stepTemplate, steps = [] }: TaskSpec, report: Report): void {
  const inherited = byName(stepTemplate?.env);
  for (const { env = [] } of inherited.size > 0 ? steps : []) {
    const own = byName(env);
    for (const { name, value } of env) {
      const used = Array.from(value?.value.matchAll(/(?<!\$)\$\(([\w.-]+)\)/g) ?? [], ([, other = '']) => other);
      const late = used.find((other) => inherited.has(other) && !own.has(other));
      if (!value || !late || inherited.has(name.value)) continue;
      const message = `Tekton puts this variable before the stepTemplate's, so $(${late}) stays as text`;
      report.warning('portable-env-order', value.span, message, `set ${late} in this step too, before it`);
    }
  }
}

export function checkPipelineBehaviour(spec: PipelineSpec, report: Report): void {
  const tasks = byName(allTasksOf(spec));
  for (const task of tasks.values()) checkResultReferences(task, report);
  const outer = allTasksOf(spec).map((task) => ({ ...task, pipelineSpec: undefined }));
  for (const { names, reference } of resultsReadBy([outer, spec.results])) {
    const axes = tasks.get(names[0] ?? '')?.matrix?.params ?? [];
    const count = axes.reduce((product, { value }) => product * (value.type === 'array' ? value.items.length : 1), 1);
    if (count <= MOST_IN_ORDER) continue;
    const message = `Tekton gathers these ${count} results in the order of TaskRun names, so the eleventh comes third`;
    report.warning(
      'portable-matrix-order',
      spanOfReference(reference),
      message,
      'rely on no order, or have each result say what it is for',
    );
  }
}

/** Tekton looks for the results that a task needs in these fields alone. */
function checkResultReferences(task: PipelineTask, report: Report): void {
  const { params, matrix, when, taskSpec } = task;
  const containers = [...(taskSpec?.steps ?? []), ...(taskSpec?.sidecars ?? [])].map(
    ({ name, image, imagePullPolicy, script, workingDir, command, args, env }) => [
      name,
      image,
      imagePullPolicy,
      script,
      workingDir,
      command,
      args,
      env,
    ],
  );
  const seen = new Set(resultsReadBy([params, matrix, when, containers]).map(({ names }) => names.join()));
  for (const { names, reference } of resultsReadBy({ ...task, pipelineSpec: undefined })) {
    if (seen.has(names.join())) continue;
    const message = `Tekton neither waits for a result that is used only in this field, nor fills it in`;
    report.warning(
      'portable-result-reference',
      spanOfReference(reference),
      message,
      "pass it as one of the task's params too",
    );
  }
}

export function checkRunBehaviour(run: PipelineRunSpec, pipeline: PipelineSpec, report: Report): void {
  const declared = byName(pipeline.params);
  for (const { name, value } of run.params ?? []) {
    const fallback = declared.get(name.value)?.default;
    if (value.type !== 'object' || fallback?.type !== 'object') continue;
    const lacking = [...fallback.entries.keys()].filter((key) => !value.entries.has(key));
    if (lacking.length === 0) continue;
    const message = `Tekton doesn't merge a Pipeline's default into this object, so it lacks "${lacking.join('", "')}"`;
    report.warning('portable-object-default', name.span, message, 'give every key');
  }
  const { timeouts, taskRunSpecs = [] } = run;
  const limit = timeouts?.tasks ?? timeouts?.pipeline;
  const limited = new Set(
    taskRunSpecs.filter(({ timeout }) => timeout !== undefined).map((each) => each.pipelineTaskName.value),
  );
  const [task] = (pipeline.tasks ?? []).filter(
    ({ name, timeout }) => timeout === undefined && !limited.has(name.value),
  );
  if (!timeouts || !task || limit === undefined || (limit > 0 && limit <= DEFAULT_TIMEOUT_MS)) return;
  const message = `on Tekton, a task with no "timeout" of its own, such as "${task.name.value}", still gets only an hour`;
  report.warning('portable-task-timeout', spanOf(timeouts), message, 'give the long tasks a "timeout"');
}

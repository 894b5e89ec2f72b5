import { formatDuration, refuseUnsupported } from '../../dialect/index.ts';
import { spanOf, type Report, type Resource } from '../../manifests/index.ts';
import type { Setup } from '../bind/call.ts';
import { outermostCall, type OutermostCall } from '../bind/outermost.ts';
import { DEFAULT_TIMEOUT_MS, type PipelineRunSpec, type TaskRunSpec } from '../schema/runs.ts';
import { checkPipeline } from './pipeline.ts';
import { checkTask } from './task.ts';

/** Checks a run, or a definition that is about to be started, with all that it reaches. */
export function checkRun(resource: Resource, setup: Setup): OutermostCall | undefined {
  const { definitions, report } = setup;
  const pipelineRun = definitions.read(resource, 'PipelineRun')?.spec;
  const taskRun = definitions.read(resource, 'TaskRun')?.spec;
  if (pipelineRun) checkTimeouts(pipelineRun, report);
  if (taskRun?.statusMessage && !taskRun.status) {
    report.error('conflict', spanOf(taskRun, 'statusMessage'), '"statusMessage" needs "status"');
  }
  const run = pipelineRun ?? taskRun;
  if (run) checkBindings(run, report);
  if (run && setup.run && !setup.run.options.only) checkRunnable(run, resource, report);

  const outermost = outermostCall(resource, setup);
  if (outermost?.kind === 'PipelineRun') checkPipeline(outermost.call, setup);
  if (outermost?.kind === 'TaskRun') checkTask(outermost.call, setup);
  return outermost;
}

function checkRunnable(run: PipelineRunSpec | TaskRunSpec, { annotations }: Resource, report: Report): void {
  if (run.status && report.target !== 'controller') {
    const effect = run.status.endsWith('Pending') ? 'waits for "windlass resume"' : 'starts no task';
    report.warning(
      'run-status',
      spanOf(run, 'status'),
      `this run is ${run.status}, so it ${effect}`,
      'remove "status" to run it',
    );
  }
  if ('debug' in run) refuseUnsupported(run.debug, report);
  const mode = annotations.get('experimental.tekton.dev/execution-mode');
  if (mode)
    report.warning('no-local-meaning', mode.span, `"${mode.value}" has no effect here: steps keep their network`);
}

function checkBindings({ params = [], workspaces = [] }: PipelineRunSpec | TaskRunSpec, report: Report): void {
  const spellings = new Map<string, string>();
  for (const { name } of params) {
    const other = spellings.get(name.value.toLowerCase()) ?? name.value;
    if (other !== name.value)
      report.error(
        'duplicate-name',
        name.span,
        `a run can't give both "${other}" and "${name.value}"`,
        'Tekton compares these names without case',
      );
    spellings.set(name.value.toLowerCase(), other);
  }
  for (const { projected } of workspaces) {
    if (projected && !projected.sources?.length)
      report.error('missing-field', spanOf(projected), '"projected" needs "sources"');
  }
}

function checkTimeouts({ timeouts, taskRunSpecs = [] }: PipelineRunSpec, report: Report): void {
  const whole = timeouts?.pipeline ?? DEFAULT_TIMEOUT_MS;
  const hint = timeouts?.pipeline === undefined ? 'set "timeouts.pipeline", which is one hour by default' : undefined;
  if (timeouts && whole > 0) {
    const limit = `the pipeline's ${formatDuration(whole)}`;
    const { tasks, finally: final } = timeouts;
    const excessive = (['tasks', 'finally'] as const).find(
      (part) => timeouts[part] === 0 || (timeouts[part] ?? 0) > whole,
    );
    if (excessive) {
      report.error('invalid-value', spanOf(timeouts, excessive), `"${excessive}" allows more time than ${limit}`, hint);
    } else if ((tasks ?? 0) + (final ?? 0) > whole) {
      report.error(
        'invalid-value',
        spanOf(timeouts, 'tasks'),
        `"tasks" and "finally" add up to more than ${limit}`,
        hint,
      );
    }
  }
  const most = timeouts?.tasks ?? whole;
  for (const settings of taskRunSpecs.filter(({ timeout = 0 }) => most > 0 && timeout > most)) {
    const message = `"timeout" allows more time than the ${formatDuration(most)} that all tasks have`;
    report.error('invalid-value', spanOf(settings, 'timeout'), message, hint);
  }
}

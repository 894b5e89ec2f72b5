// What makes Tekton's resources valid. A check binds and evaluates as a run does, with stand-ins for what only a run knows.
import { instancesIn, type Resource } from '../../manifests/index.ts';
import { celProblem } from '../../pod/index.ts';
import type { Setup } from '../bind/call.ts';
import { uncalled } from '../bind/task.ts';
import { CelGuard } from '../schema/guards.ts';
import { checkPipeline } from './pipeline.ts';
import { checkRun } from './run.ts';
import { checkStepAction, checkTask } from './task.ts';

export function checkResource(resource: Resource, setup: Setup): void {
  const { definitions } = setup;
  const task = definitions.readTask(resource) ?? definitions.read(resource, 'Condition');
  const pipeline = definitions.read(resource, 'Pipeline');
  const action = definitions.read(resource, 'StepAction');
  if (task) checkTask(uncalled(task), setup);
  else if (pipeline) checkPipeline({ ...uncalled(pipeline), resources: new Map() }, setup);
  else if (action) checkStepAction(action, setup);
  else checkRun(resource, setup);
}

/** Apart from the other checks, because CEL's parser is loaded only for files that need it. */
export async function checkCel(resources: readonly Resource[], { definitions, report }: Setup): Promise<void> {
  for (const resource of resources) {
    const { source, start, end } = resource.node;
    if (!/\bcel\b/i.test(source.text.slice(start, end))) continue;
    for (const { cel } of instancesIn(definitions.specOf(resource), CelGuard)) {
      const fault = await celProblem(cel.value);
      const hint = /(?:^|[^'"])\$\(/.test(cel.value)
        ? `a reference must stand inside quotes, as in '$(params.NAME)'`
        : undefined;
      if (fault) report.error('invalid-expression', cel.span, `invalid CEL: ${fault}`, hint);
    }
  }
}

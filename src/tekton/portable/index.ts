// `--portable`: what works here, but not on Tekton itself as it is installed by default.
import { readConfig, type Portability } from '../../dialect/index.ts';
import { Report, spanOf, type Resource } from '../../manifests/index.ts';
import type { Setup } from '../bind/call.ts';
import { GROUP, type Definitions } from '../definitions.ts';
import { BoundRun, lookingBack } from '../recall/bound-run.ts';
import { allTasksOf, type PipelineSpec } from '../schema/pipeline.ts';
import type { PipelineRunSpec } from '../schema/runs.ts';
import type { TaskSpec } from '../schema/task.ts';
import { checkPipelineBehaviour, checkRunBehaviour, checkTaskBehaviour } from './behaviour.ts';
import { checkFields } from './fields.ts';
import { Gates, type Flags } from './gates.ts';
import { checkSizes } from './sizes.ts';

export function portabilityOf(setup: Setup): Portability {
  const { definitions } = setup;
  const config = definitions.library.resources.find(
    ({ kind, name }) => kind.value === 'ConfigMap' && name?.value === 'feature-flags',
  );
  const values = config && readConfig(config, new Report());
  const flags: Flags = (name) => values?.get(name)?.toString();
  return {
    checkFiles(report) {
      for (const resource of definitions.all()) checkResource(resource, setup, new Gates(flags, report), report);
    },
    checkRun(resource, options, run, report) {
      const boundRun = new BoundRun(resource, run.identity, lookingBack(resource, options, setup));
      checkSizes(run, boundRun, flags, (resource.name ?? resource.kind).span, report);
    },
  };
}

function checkResource(resource: Resource, { definitions }: Setup, gates: Gates, report: Report): void {
  const checkTask = (spec: TaskSpec | undefined) => {
    if (!spec) return;
    gates.task(spec);
    checkTaskBehaviour(spec, report);
  };
  const checkPipeline = (spec: PipelineSpec | undefined) => {
    if (!spec) return;
    gates.pipeline(spec);
    checkPipelineBehaviour(spec, report);
    for (const { taskSpec, pipelineSpec } of allTasksOf(spec)) {
      checkTask(taskSpec);
      checkPipeline(pipelineSpec);
    }
  };
  checkFields(resource, report);
  const taskRun = definitions.read(resource, 'TaskRun')?.spec;
  const run = definitions.read(resource, 'PipelineRun')?.spec;
  checkTask(taskRun?.taskSpec ?? definitions.readTask(resource)?.spec);
  checkPipeline(run?.pipelineSpec ?? definitions.read(resource, 'Pipeline')?.spec);
  gates.params(definitions.read(resource, 'StepAction')?.spec.params);
  gates.ref(taskRun?.taskRef ?? run?.pipelineRef);
  if (taskRun?.debug) gates.need('enable-api-fields', '"debug"', spanOf(taskRun, 'debug'));
  const pipeline = run && pipelineOf(run, resource, definitions);
  if (run && pipeline) checkRunBehaviour(run, pipeline, report);
}

function pipelineOf({ pipelineSpec, pipelineRef }: PipelineRunSpec, run: Resource, definitions: Definitions) {
  const name = pipelineRef?.name?.value;
  const named = name && definitions.library.find({ group: GROUP, kind: 'Pipeline', name }, run, new Report());
  return named ? definitions.read(named, 'Pipeline')?.spec : pipelineSpec;
}

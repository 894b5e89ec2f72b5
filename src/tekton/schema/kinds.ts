import type { KindSchema } from '../../manifests/json-schema.ts';
import { pipelineResourceSpec } from './pipeline-resources.ts';
import { pipelineSpec } from './pipeline.ts';
import { pipelineRunSpec, taskRunSpec } from './runs.ts';
import { stepActionSpec } from './step.ts';
import { conditionSpec, taskSpec } from './task.ts';

export const SCHEMAS = {
  Task: taskSpec,
  ClusterTask: taskSpec,
  Condition: conditionSpec,
  StepAction: stepActionSpec,
  Pipeline: pipelineSpec,
  PipelineResource: pipelineResourceSpec,
  TaskRun: taskRunSpec,
  PipelineRun: pipelineRunSpec,
};

export const tektonKinds: readonly KindSchema[] = Object.entries(SCHEMAS).flatMap(([kind, spec]) => [
  { apiVersions: ['tekton.dev/v1'], kind, spec },
  { apiVersions: ['tekton.dev/v1beta1', 'tekton.dev/v1alpha1'], kind, spec, isLoose: true },
]);

import { namedList } from '../../dialect/index.ts';
import { s } from '../../manifests/index.ts';
import { dnsLabel, duration, taskMetadata, unlessEmpty, withExactlyOne } from './fields.ts';
import { guards } from './guards.ts';
import { params, paramSpecs, pipelineResults } from './params.ts';
import { resourceSlots, resourceUses } from './pipeline-resources.ts';
import { ref } from './ref.ts';
import { taskFields } from './task.ts';

const embeddedTask = s.object({
  ...taskFields,
  metadata: taskMetadata,
  // These three make it a custom task.
  apiVersion: unlessEmpty(s.text),
  kind: unlessEmpty(s.text),
  spec: s.unread,
});

const taskFieldsOfPipeline = {
  name: dnsLabel,
  displayName: s.text,
  description: s.prose,
  taskRef: ref,
  taskSpec: embeddedTask,
  pipelineRef: ref,
  params,
  matrix: s.object({ params, include: s.list(s.object({ name: s.text, params })) }),
  workspaces: namedList(
    'workspace',
    s.object({ name: s.text, workspace: unlessEmpty(s.text), subPath: s.text }, ['name']),
  ),
  resources: s.object({ inputs: resourceUses, outputs: resourceUses }),
  runAfter: s.list(s.text),
  when: guards,
  conditions: s.list(s.object({ conditionRef: s.text, params, resources: resourceUses }, ['conditionRef'])),
  retries: s.count,
  timeout: duration,
  onError: unlessEmpty(s.text),
};

const pipelineFields = {
  displayName: s.prose,
  description: s.prose,
  params: paramSpecs,
  results: pipelineResults,
  workspaces: namedList('workspace', s.object({ name: s.text, description: s.prose, optional: s.boolean }, ['name'])),
  resources: resourceSlots,
};

export interface PipelineTask extends s.Decoded<typeof taskFieldsOfPipeline, 'name'> {
  readonly pipelineSpec?: PipelineSpec;
}

export interface PipelineSpec extends s.Decoded<typeof pipelineFields> {
  readonly tasks?: readonly PipelineTask[];
  readonly finally?: readonly PipelineTask[];
}

const pipelineTasks: s.Schema<readonly PipelineTask[]> = s.list(
  withExactlyOne(
    ['taskRef', 'taskSpec', 'pipelineRef', 'pipelineSpec'],
    s.object({ ...taskFieldsOfPipeline, pipelineSpec: s.lazy(() => pipelineSpec) }, ['name']),
  ),
);

export const pipelineSpec: s.Schema<PipelineSpec> = s.object({
  ...pipelineFields,
  tasks: pipelineTasks,
  finally: pipelineTasks,
});

/** How deep pipelines can run each other. */
export const MAX_NESTING = 50;

export function allTasksOf(spec: PipelineSpec): PipelineTask[] {
  return [...(spec.tasks ?? []), ...(spec.finally ?? [])];
}

export function isMatrixed({ matrix }: PipelineTask): boolean {
  return Boolean(matrix?.params?.length || matrix?.include?.length);
}

export function isChildPipeline(task: PipelineTask): boolean {
  return task.pipelineRef !== undefined || task.pipelineSpec !== undefined;
}

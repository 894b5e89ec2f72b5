import { namedList, volumeSchema } from '../../dialect/index.ts';
import { ORIGIN, s } from '../../manifests/index.ts';
import { unlessEmpty } from './fields.ts';
import { paramSpecs, taskResults } from './params.ts';
import { resourceSlots } from './pipeline-resources.ts';
import { sidecars, step, stepTemplate } from './step.ts';

const workspace = s.object(
  { name: s.text, description: s.prose, mountPath: unlessEmpty(s.text), readOnly: s.boolean, optional: s.boolean },
  ['name'],
);

export const taskFields = {
  displayName: s.prose,
  description: s.prose,
  params: paramSpecs,
  results: taskResults,
  workspaces: namedList('workspace', workspace),
  resources: s.object({ inputs: resourceSlots, outputs: resourceSlots }),
  volumes: namedList('volume', volumeSchema),
  stepTemplate,
  steps: namedList('step', step),
  sidecars,
};

export const taskSpec = s.object(taskFields);
export type TaskSpec = s.Infer<typeof taskSpec>;

/** A Condition, which Tekton removed in v0.37, is a Task of one step. */
export const conditionSpec = s.convert(
  s.object({ description: s.prose, params: paramSpecs, resources: resourceSlots, check: step }, ['check']),
  ({ check, resources, ...rest }): TaskSpec => ({
    ...rest,
    steps: [check],
    resources: { [ORIGIN]: rest[ORIGIN], inputs: resources },
  }),
);

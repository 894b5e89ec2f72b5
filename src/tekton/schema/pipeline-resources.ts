// PipelineResources were removed in Tekton v0.46.
import { inert, namedList } from '../../dialect/index.ts';
import { s } from '../../manifests/index.ts';
import { unlessEmpty, withExactlyOne } from './fields.ts';

const type = s.oneOf('git', 'image', 'storage', 'pullRequest', 'cluster', 'cloudEvent');

export const pipelineResourceSpec = s.object(
  {
    type,
    description: s.prose,
    params: s.list(s.object({ name: s.text, value: s.scalarText }, ['name'])),
    secrets: s.list(s.object({ fieldName: s.text, secretKey: s.text, secretName: s.text })),
  },
  ['type'],
);
export type PipelineResourceSpec = s.Infer<typeof pipelineResourceSpec>;

const slot = s.object(
  {
    name: s.text,
    type,
    description: s.prose,
    targetPath: unlessEmpty(s.text),
    optional: s.boolean,
    outputImageDir: unlessEmpty(s.text),
  },
  ['name', 'type'],
);
/** Where a Task, Pipeline or Condition takes a resource. */
export const resourceSlots = namedList('resource', slot);
export type ResourceSlot = s.Infer<typeof slot>;

const binding = withExactlyOne(
  ['resourceRef', 'resourceSpec'],
  s.object(
    {
      name: s.text,
      resourceRef: s.object({ name: s.text, apiVersion: s.unread }, ['name']),
      resourceSpec: pipelineResourceSpec,
      paths: inert(s.list(s.text), 'resources are handed on through a claim of the run'),
    },
    ['name'],
  ),
);
/** How a run fills the slots. */
export const resourceBindings = namedList('resource', binding);
export type ResourceBinding = s.Infer<typeof binding>;

const use = s.object({ name: s.text, resource: s.text, from: s.list(s.text) }, ['name', 'resource']);
/** How a pipeline task passes the pipeline's resources on. */
export const resourceUses = namedList('resource', use);
export type ResourceUse = s.Infer<typeof use>;

/** The parts of a spec that some version of the API laid out differently. */
export type Part =
  | 'task'
  | 'condition'
  | 'container'
  | 'pipeline'
  | 'pipelineTask'
  | 'taskRun'
  | 'pipelineRun'
  | 'taskRunSpec'
  | 'taskRef'
  | 'pipelineRef';

interface Layout {
  /** Old dotted paths, each with its place in v1. */
  readonly moves?: Readonly<Record<string, string>>;
  /** Fields, by their v1 names, that hold another part or a list of them. */
  readonly holds?: Readonly<Record<string, Part>>;
}

const inputsAndOutputs = {
  'inputs.params': 'params',
  'inputs.resources': 'resources.inputs',
  'outputs.resources': 'resources.outputs',
};
const overrides = { stepOverrides: 'stepSpecs', sidecarOverrides: 'sidecarSpecs' };
const overridden = { stepSpecs: 'container', sidecarSpecs: 'container' } as const;

function scheduling(podTemplate: string): Record<string, string> {
  return Object.fromEntries(
    ['nodeSelector', 'tolerations', 'affinity'].map((field) => [field, `${podTemplate}.${field}`]),
  );
}

/** Both reading an old file and `windlass upgrade` go by this table. */
export const LAYOUTS: Readonly<Record<Part, Layout>> = {
  task: {
    moves: { ...inputsAndOutputs, containerTemplate: 'stepTemplate' },
    holds: { steps: 'container', sidecars: 'container', stepTemplate: 'container' },
  },
  condition: { holds: { check: 'container' } },
  container: { moves: { resources: 'computeResources' } },
  pipeline: { holds: { tasks: 'pipelineTask', finally: 'pipelineTask' } },
  pipelineTask: {
    holds: { taskSpec: 'task', pipelineSpec: 'pipeline', taskRef: 'taskRef', pipelineRef: 'pipelineRef' },
  },
  taskRun: {
    moves: { ...inputsAndOutputs, ...overrides, serviceAccount: 'serviceAccountName', ...scheduling('podTemplate') },
    holds: { taskSpec: 'task', taskRef: 'taskRef', ...overridden },
  },
  pipelineRun: {
    moves: {
      serviceAccount: 'taskRunTemplate.serviceAccountName',
      serviceAccountName: 'taskRunTemplate.serviceAccountName',
      podTemplate: 'taskRunTemplate.podTemplate',
      ...scheduling('taskRunTemplate.podTemplate'),
      timeout: 'timeouts.pipeline',
      serviceAccounts: 'taskRunSpecs',
      serviceAccountNames: 'taskRunSpecs',
    },
    holds: { pipelineSpec: 'pipeline', pipelineRef: 'pipelineRef', taskRunSpecs: 'taskRunSpec' },
  },
  taskRunSpec: {
    moves: {
      taskName: 'pipelineTaskName',
      serviceAccount: 'serviceAccountName',
      taskServiceAccountName: 'serviceAccountName',
      taskPodTemplate: 'podTemplate',
      ...overrides,
    },
    holds: overridden,
  },
  taskRef: { moves: { resource: 'params' } },
  pipelineRef: { moves: { resource: 'params' } },
};

/** What each kind's `spec` is. */
export const PART_OF_KIND: ReadonlyMap<string, Part> = new Map([
  ['Task', 'task'],
  ['ClusterTask', 'task'],
  ['Condition', 'condition'],
  ['Pipeline', 'pipeline'],
  ['TaskRun', 'taskRun'],
  ['PipelineRun', 'pipelineRun'],
]);

/** Of the places that v1 has moved, those that v1beta1 used. v1alpha1 took them too, in its last releases. */
export const IN_V1BETA1: Readonly<Partial<Record<Part, readonly string[]>>> = {
  container: ['resources'],
  taskRun: ['stepOverrides', 'sidecarOverrides'],
  pipelineRun: ['serviceAccountName', 'podTemplate'],
  taskRunSpec: ['taskServiceAccountName', 'taskPodTemplate', 'stepOverrides', 'sidecarOverrides'],
};

/** What only a sidecar can have in v1. */
export const NOT_FOR_STEPS = [
  'ports',
  'livenessProbe',
  'readinessProbe',
  'startupProbe',
  'lifecycle',
  'stdin',
  'stdinOnce',
  'tty',
  'terminationMessagePath',
  'terminationMessagePolicy',
];

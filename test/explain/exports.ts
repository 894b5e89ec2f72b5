// Runs as a cluster exports them. Tekton's status holds definitions with their values filled in, and says nothing of
// how its tasks ended; Argo's holds the templates that were referred to, and nodes whose `children` run next.
const TIMES = { startTime: '2026-03-02T09:00:00Z', completionTime: '2026-03-02T09:04:00Z' };
const listed = (values) => Object.entries(values).map(([name, value]) => ({ name, value }));
const condition = (status: string, reason: string, message: string) => ({
  conditions: [{ type: 'Succeeded', status, reason, message, lastTransitionTime: TIMES.completionTime }],
});
const metadata = (name: string, labels) => ({
  name,
  namespace: 'prod',
  uid: `0000-${name}`,
  generation: 1,
  resourceVersion: '81234',
  creationTimestamp: TIMES.startTime,
  labels,
});

/** What `release` in `RELEASE` becomes, given `env: canary` and `version: 2.0`. */
const pipelineSpec = {
  params: [
    { name: 'env', type: 'string', default: 'staging' },
    { name: 'version', type: 'string' },
    { name: 'exit', type: 'string', default: '0' },
  ],
  tasks: [
    { name: 'build', taskRef: { kind: 'Task', name: 'build' }, params: listed({ tag: 'v2.0' }) },
    {
      name: 'test',
      runAfter: ['build'],
      matrix: { params: listed({ os: ['linux', 'mac'] }) },
      taskSpec: check('$(params.os)'),
    },
    {
      name: 'deploy',
      runAfter: ['test'],
      when: [{ input: 'canary', operator: 'in', values: ['production'] }],
      params: listed({ image: '$(tasks.build.results.image)' }),
      taskSpec: {
        metadata: {},
        spec: null,
        params: [{ name: 'image', type: 'string' }],
        steps: [
          { name: 'apply', image: 'busybox', computeResources: {}, script: 'echo deploying $(params.image) to canary' },
        ],
      },
    },
  ],
};

function check(os: string) {
  const steps = [{ name: 'check', image: 'busybox', computeResources: {}, script: `echo testing ${os}` }];
  return { params: [{ name: 'os', type: 'string' }], steps };
}

export const PIPELINE_RUN = {
  apiVersion: 'tekton.dev/v1',
  kind: 'PipelineRun',
  metadata: metadata('release-x7k2p', { 'tekton.dev/pipeline': 'release' }),
  spec: {
    pipelineRef: { name: 'release' },
    params: listed({ env: 'canary', version: '2.0' }),
    taskRunTemplate: { serviceAccountName: 'default' },
    timeouts: { pipeline: '1h0m0s' },
  },
  status: {
    ...TIMES,
    ...condition('True', 'Completed', 'Tasks Completed: 2 (Failed: 0, Cancelled 0), Skipped: 1'),
    childReferences: ['build', 'test-0', 'test-1'].map((name) => ({
      apiVersion: 'tekton.dev/v1',
      kind: 'TaskRun',
      name: `release-x7k2p-${name}`,
      pipelineTaskName: name.replace(/-\d/, ''),
    })),
    skippedTasks: [
      { name: 'deploy', reason: 'When Expressions evaluated to false', whenExpressions: pipelineSpec.tasks[2]!.when },
    ],
    pipelineSpec,
  },
};

function taskRun(name: string, step: string, spec, status) {
  const labels = { 'tekton.dev/pipelineRun': 'release-x7k2p', 'tekton.dev/pipelineTask': name.replace(/-\d/, '') };
  const terminated = { exitCode: 0, reason: 'Completed' };
  return {
    apiVersion: 'tekton.dev/v1',
    kind: 'TaskRun',
    metadata: metadata(`release-x7k2p-${name}`, labels),
    spec: { serviceAccountName: 'default', timeout: '1h0m0s', ...spec },
    status: {
      ...TIMES,
      ...condition('True', 'Succeeded', 'All Steps have completed executing'),
      podName: `release-x7k2p-${name}-pod`,
      steps: [{ name: step, container: `step-${step}`, terminated, terminationReason: 'Completed' }],
      ...status,
    },
  };
}

/** It looks like a reference, and must stay data. */
export const IMAGE = "prod.example/app:v2.0'$(params.env)'";

export const TASK_RUNS = [
  taskRun(
    'build',
    'push',
    { taskRef: { kind: 'Task', name: 'build' }, params: listed({ tag: 'v2.0' }) },
    {
      results: [{ name: 'image', type: 'string', value: IMAGE }],
      taskSpec: {
        params: [
          { name: 'tag', type: 'string' },
          { name: 'registry', type: 'string', default: 'prod.example' },
        ],
        results: [{ name: 'image', type: 'string' }],
        steps: [
          {
            name: 'push',
            image: 'busybox',
            computeResources: {},
            script: 'echo pushing v2.0\necho x > /tekton/results/image\n',
          },
        ],
      },
    },
  ),
  ...['linux', 'mac'].map((os, index) =>
    taskRun(
      `test-${index}`,
      'check',
      { params: listed({ os }), taskSpec: check('$(params.os)') },
      { taskSpec: check(os) },
    ),
  ),
];

export const asList = (...items) => ({ apiVersion: 'v1', kind: 'List', metadata: { resourceVersion: '' }, items });

const say = {
  name: 'say',
  inputs: { parameters: [{ name: 'text' }] },
  outputs: {},
  metadata: {},
  container: { name: '', image: 'busybox', command: ['echo', '{{inputs.parameters.text}}'], resources: {} },
};
const saying = (value: string) => ({
  templateRef: { name: 'tools', template: 'say' },
  arguments: { parameters: listed({ text: value }) },
});
const main = {
  name: 'main',
  inputs: {},
  outputs: {},
  metadata: {},
  steps: [
    [{ name: 'plan', template: 'plan', arguments: {} }],
    [{ name: 'warm', withParam: '{{steps.plan.outputs.result}}', ...saying('warming {{item}}') }],
    [
      {
        name: 'deploy',
        when: '{{workflow.parameters.env}} == production',
        ...saying('deploying {{workflow.name}} to {{steps.plan.outputs.result}}'),
      },
    ],
  ],
};
const plan = { ...say, name: 'plan', inputs: {}, container: { ...say.container, command: ['false'] } };

function node(suffix: string, type: string, fields = {}) {
  const id = suffix
    ? `rollout-9fq4d-${Buffer.from(suffix).reduce((sum, byte) => (sum * 31 + byte) % 1e9)}`
    : 'rollout-9fq4d';
  const boundaryID = suffix ? 'rollout-9fq4d' : undefined;
  const displayName = suffix.replace(/^\[\d\]\./, '') || id;
  const times = { startedAt: TIMES.startTime, finishedAt: TIMES.completionTime };
  return [
    id,
    { id, name: `rollout-9fq4d${suffix}`, displayName, type, phase: 'Succeeded', boundaryID, ...times, ...fields },
  ];
}

const warmed = (region: string) => ({
  templateRef: { name: 'tools', template: 'say' },
  inputs: { parameters: listed({ text: `warming ${region}` }) },
  outputs: { exitCode: '0' },
});

export const WORKFLOW = {
  apiVersion: 'argoproj.io/v1alpha1',
  kind: 'Workflow',
  metadata: metadata('rollout-9fq4d', { 'workflows.argoproj.io/phase': 'Succeeded' }),
  spec: { arguments: { parameters: listed({ env: 'canary' }) }, workflowTemplateRef: { name: 'rollout' } },
  status: {
    phase: 'Succeeded',
    nodes: Object.fromEntries([
      node('', 'Steps', { templateName: 'main' }),
      ...[0, 1, 2].map((group) => node(`[${group}]`, 'StepGroup')),
      node('[0].plan', 'Pod', { templateName: 'plan', outputs: { exitCode: '0', result: '["eu","us"]' } }),
      node('[1].warm(0:eu)', 'Pod', warmed('eu')),
      node('[1].warm(1:us)', 'Pod', warmed('us')),
      node('[2].deploy', 'Skipped', { phase: 'Skipped', message: "when 'canary == production' evaluated false" }),
    ]),
    storedTemplates: { 'namespaced/rollout/main': main, 'namespaced/rollout/plan': plan, 'namespaced/tools/say': say },
    storedWorkflowTemplateSpec: {
      entrypoint: 'main',
      arguments: { parameters: listed({ env: 'canary' }) },
      templates: [main, plan],
      workflowTemplateRef: { name: 'rollout' },
    },
  },
};

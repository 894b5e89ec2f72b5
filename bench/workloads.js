// In a chain each task adds one to the result of the task before it. In a fan the tasks are independent.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratch } from './harness.js';

const image = 'busybox';
const range = (count) => Array.from({ length: count }, (_, index) => index);

function tekton(shape, count) {
  const task = (index) => ({
    name: `t${index}`,
    params: [{ name: 'n', value: shape === 'chain' && index > 0 ? `$(tasks.t${index - 1}.results.n)` : '0' }],
    taskSpec: {
      params: [{ name: 'n' }],
      results: [{ name: 'n' }],
      steps: [{ name: 'add', image, script: 'printf %s $(( $(params.n) + 1 )) > $(results.n.path)' }],
    },
  });
  const results = [{ name: 'last', value: `$(tasks.t${count - 1}.results.n)` }];
  return {
    apiVersion: 'tekton.dev/v1',
    kind: 'PipelineRun',
    spec: { pipelineSpec: { results, tasks: range(count).map(task) } },
  };
}

function argo(shape, count) {
  const call = (name, value, rest) => ({
    name,
    template: 'add',
    arguments: { parameters: [{ name: 'n', value }] },
    ...rest,
  });
  const link = (index) =>
    index > 0
      ? call(`t${index}`, `{{tasks.t${index - 1}.outputs.result}}`, { depends: `t${index - 1}` })
      : call('t0', '0');
  const tasks =
    shape === 'chain' ? range(count).map(link) : [call('t', '{{item}}', { withSequence: { count: `${count}` } })];
  const script = { image, command: ['sh'], source: 'echo $(( {{inputs.parameters.n}} + 1 ))' };
  const templates = [
    { name: 'main', dag: { tasks } },
    { name: 'add', inputs: { parameters: [{ name: 'n' }] }, script },
  ];
  return { apiVersion: 'argoproj.io/v1alpha1', kind: 'Workflow', spec: { entrypoint: 'main', templates } };
}

/** Writes a workload such as `tekton chain 10` and gives its path. */
export function workload(name) {
  const [dialect, shape, count] = name.split(' ');
  const path = join(scratch, `${dialect}-${shape}-${count}.json`);
  const resource = { tekton, argo }[dialect](shape, Number(count));
  writeFileSync(path, JSON.stringify({ ...resource, metadata: { generateName: `${shape}-` } }, null, 1));
  return path;
}
